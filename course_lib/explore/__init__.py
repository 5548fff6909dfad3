"""The sliders. Each function can be called without arguments and returns an `Explorer`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
