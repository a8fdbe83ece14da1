"""A user's NumPy archive of cylindrical spectra."""

import contextlib
import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError

GRID_KEYS = ("box_mpc", "cells", "kperp_edges", "kpar_edges")


def read_npz(path: str | Path, needed: Iterable[str] = ()) -> dict[str, Array]:
    """Read a user's .npz archive, with the arrays' names in lower case.

    Arrays of objects are skipped, so nothing is unpickled. An `InputError` is raised if the file
    cannot be read, or if it lacks a numeric array that is `needed`.
    """
    try:
        with zipfile.ZipFile(path), np.load(path, allow_pickle=False) as archive:
            arrays = {}
            for name in archive:
                with contextlib.suppress(
                    ValueError
                ):  # an array of objects, which we have no use for
                    arrays[name.lower()] = archive[name]
    except (OSError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be read as a NumPy .npz archive: {error}.") from None
    require(arrays, needed, path)
    return arrays


def require(arrays: dict[str, Array], needed: Iterable[str], path: str | Path) -> None:
    """Raise an `InputError` that names `path`, unless each `needed` key holds real numbers."""
    if missing := [
        key for key in needed if key not in arrays or arrays[key].dtype.kind not in "fiu"
    ]:
        raise InputError(
            f"{path} has no numbers named {', '.join(missing)}. It has {', '.join(arrays)}."
        )
