"""Real data sets, simulated ones with a noise parameter, and the reader of your own tables."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
