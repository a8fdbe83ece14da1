"""Brightness temperature in mK, from a NumPy file or from 21cmFAST's coeval or lightcone file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.spectrum_npz import read_npz

FIELD = "brightness_temp"


@dataclass(frozen=True)
class Boxes:
    """Cubes of 21-cm brightness temperature, cut from a box or a lightcone.

    Attributes
    ----------
    cubes : list of arrays [cell, cell, cell]
        In mK. The last axis is the line of sight.
    box_mpc : float
        The comoving side of each cube.
    redshift : array [cube] or None
        At the middle of each cube. It is known only for a 21cmFAST lightcone.
    """

    cubes: list[Array]
    box_mpc: float
    redshift: Array | None  # at the middle of each


def _cut(cells: Any, path: str | Path) -> tuple[list[Array], Array]:
    """As many whole cubes as fit, centred along the line of sight, and their middle slices."""
    if cells.ndim != 3 or not cells.shape[0] == cells.shape[1] <= cells.shape[2]:
        raise InputError(
            f"{path}: {FIELD} has the shape {cells.shape}. It must be a cube, or a lightcone whose "
            "last axis is the line of sight and is at least as long as the others."
        )
    side, length = cells.shape[1:]
    starts = length % side // 2 + side * np.arange(length // side)
    cubes = [np.asarray(cells[..., start : start + side]) for start in starts]
    if not all(cube.dtype.kind in "fiu" and np.isfinite(cube).all() for cube in cubes):
        raise InputError(f"{path}: {FIELD} holds values that are not finite numbers.")
    return cubes, starts + side // 2


def _from_21cmfast(
    file: h5py.File, path: str | Path
) -> tuple[list[Array], float | None, Array | None]:
    found: dict[str, Any] = {}
    file.visititems(lambda name, item: found.setdefault(name.rsplit("/", 1)[-1], item) and None)
    lightcone = f"lightcones/{FIELD}" in file
    if not lightcone and not isinstance(found.get(FIELD), h5py.Dataset):
        raise InputError(f"{path} has no {FIELD}: it is not a 21cmFAST lightcone or coeval box.")
    cubes, middles = _cut(file[f"lightcones/{FIELD}"] if lightcone else found[FIELD], path)
    options = found.get("simulation_options", found.get("user_params", file)).attrs
    side = options.get("BOX_LEN", options.get("_BOX_LEN"))
    redshift = None
    if lightcone and "lightcone_distances" in found:
        from astropy.cosmology import Planck18

        # The file's distances are in 21cmFAST's cosmology, which has radiation.
        own = found["cosmo_params"].attrs if "cosmo_params" in found else {}
        universe = Planck18.clone(
            H0=100 * own.get("hlittle", Planck18.h), Om0=own.get("OMm", Planck18.Om0)
        )
        z = np.geomspace(1, 101, 500) - 1
        redshift = np.interp(
            found["lightcone_distances"][()][middles], universe.comoving_distance(z).value, z
        )
    return cubes, float(side) if isinstance(side, int | float | np.number) else None, redshift


def read_boxes(path: str | Path, box_mpc: float | None = None) -> Boxes:
    """Read a box or a lightcone from .npy, .npz or 21cmFAST's HDF5, and cut it into cubes.

    `box_mpc` is the side of the box, for a file that does not give it.

    Raises
    ------
    InputError
        If the file cannot be read, or if the side is unknown or disagrees with `box_mpc`.
    """
    stored: Any = None
    redshift = None
    try:
        if str(path).lower().endswith(".npy"):
            cubes, _ = _cut(np.load(path, mmap_mode="r", allow_pickle=False), path)
        elif str(path).lower().endswith(".npz"):
            arrays = read_npz(path, [FIELD])
            cubes, stored = _cut(arrays[FIELD], path)[0], arrays.get("box_mpc")
        else:
            with h5py.File(path, "r", locking=False) as file:
                cubes, stored, redshift = _from_21cmfast(file, path)
    except InputError:
        raise
    except (OSError, EOFError, ValueError) as error:
        raise InputError(
            f"{path} cannot be read as .npy, .npz or 21cmFAST's HDF5: {error}"
        ) from None
    if stored is None and box_mpc is None:
        raise InputError(f"{path} does not give the side of its box. Pass it with --box-mpc.")
    if stored is not None and box_mpc is not None and not np.isclose(stored, box_mpc):
        raise InputError(f"{path} has a box of {stored} Mpc, but --box-mpc is {box_mpc}.")
    return Boxes(cubes, float(np.ravel(stored)[0]) if box_mpc is None else box_mpc, redshift)
