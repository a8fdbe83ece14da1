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
    """Its numeric arrays, under names in lower case. Nothing is unpickled."""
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
    if missing := [
        key for key in needed if key not in arrays or arrays[key].dtype.kind not in "fiu"
    ]:
        raise InputError(
            f"{path} has no numbers named {', '.join(missing)}. It has {', '.join(arrays)}."
        )
