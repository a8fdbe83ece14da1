"""The covariances along frequency that a model is built from. Each kernel is one class."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from dawnsift.core.seeds import file_digest
from dawnsift.errors import InputError, suggestion
from dawnsift.gpr.kernels import foregrounds, free_shape, instrument, signal  # noqa: F401 (for KERNELS)
from dawnsift.gpr.kernels.base import KERNELS, VARIANCE, Kernel, Parameter, Values
from dawnsift.gpr.kernels.foregrounds import Stationary

__all__ = ["VARIANCE", "Kernel", "Parameter", "Stationary", "Values", "kernel_class", "kernel_file"]


def kernel_file(written: object) -> Path | None:
    """The path in a `kernel` setting of the form `file.py:name`, or None for a plain name."""
    path, _, _ = str(written).rpartition(":")
    return Path(path).expanduser() if path.endswith(".py") else None


def _run(path: Path, where: str) -> None:
    """Import a user's file, which registers the kernels that it defines."""
    if not path.is_file():
        raise InputError(f"{where}: {path} does not exist.")
    name = f"dawnsift_kernels_{file_digest(path)}"
    spec = spec_from_file_location(name, path)
    if name not in sys.modules and spec and spec.loader:
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


def kernel_class(written: object, where: str = "kernel") -> type[Kernel]:
    """Find the class that a `kernel` setting names, importing the user's file if it gives one.

    `where` is the setting's place in the config, for an error message.
    """
    if path := kernel_file(written):
        _run(path, where)
    name = str(written).rpartition(":")[2]
    if name not in KERNELS:
        raise InputError(f"{where}: {written!r} is unknown. {suggestion(name, list(KERNELS))}")
    return KERNELS[name]
