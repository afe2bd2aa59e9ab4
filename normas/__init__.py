"""A neuro-symbolic toolkit for normative multi-agent systems."""

import lazy_loader

# The names are in __init__.pyi, and each is imported on first use: Mesa alone takes seconds.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
