"""From an SKA-Low observation to a 21-cm power spectrum."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"
__all__ = ["fit_model", "read_cube", "read_images", "read_nights"]


def __getattr__(name: str) -> Any:
    """The Python interface loads on first use, so that each job imports only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'dawnsift' has no attribute {name!r}")
    return getattr(import_module("dawnsift.api"), name)
