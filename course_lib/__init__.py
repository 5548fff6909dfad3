"""The library behind the course: `import course_lib as cl`.

Each name in `__init__.pyi` is imported on first use, so that running K-means never waits for
Matplotlib, pandas or the widgets.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
