"""The software that a result was computed with."""

import os
import platform
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from normas._version import __version__
from normas.norms.engine.text import prolog_version

_PACKAGES = ("mesa", "networkx", "numpy", "pyswip", "torch", "transformers", "openai")


def machine() -> str:
    """The kind of machine, without its name."""
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"


def versions() -> dict[str, str]:
    """Of normas, Python, SWI-Prolog and the packages that results depend on."""
    prolog = prolog_version()
    found = {
        "normas": __version__,
        "python": platform.python_version(),
        "swi-prolog": f"{prolog // 10_000}.{prolog // 100 % 100}.{prolog % 100}",
    }
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found
