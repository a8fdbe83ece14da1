"""ps_eor's HDF5 cubes. Its v points south, and it keeps both Hermitian halves."""

import re
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from dawnsift.core.cube import VisibilityCube, WeightedCube
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic
from dawnsift.formats.faults import reading
from dawnsift.formats.fits_image import axis_keys

MOST_VALUES = 2**26


def _field(u: Array, v: Array, path: str | Path) -> float:
    """One over the cells' spacing. The file's own `shape` is a pickle, which is never loaded."""
    steps = np.diff(np.unique(np.abs(np.r_[u, v])))
    field = 1 / steps[steps > 1e-3].min()
    longest = np.abs(np.r_[u, v]).max()
    field = round(longest * field) / longest
    if np.abs(np.r_[u, v] * field - np.rint(np.r_[u, v] * field)).max() > 0.01:
        raise InputError(f"{path}: its uu and vv are not on a regular grid, as an image's are.")
    return float(field)


def _window(attributes: Any, field: float) -> Array | None:
    """The spatial taper that PEWINFCT names, as in `hann_False` or `('tukey', 0.2)_True`."""
    if "PEWINFCT" not in attributes:
        return None
    from scipy.signal import get_window

    name, *numbers, circular = re.findall(
        r"[A-Za-z]+|[\d.]+", np.bytes_(attributes["PEWINFCT"]).decode()
    )
    pixel = np.radians(abs(attributes["CDELT1"])) if "CDELT1" in attributes else attributes["res"]
    size = round(field / pixel)
    profile = get_window((name, *map(float, numbers)), size)
    if circular.lower() != "true":
        return np.outer(profile, profile)
    x = np.linspace(-1, 1, size)
    return np.asarray(np.interp(np.hypot(x, x[:, None]), x, profile))


def read_ps_eor(path: str | Path) -> WeightedCube:
    """Read a cube in ps_eor's format, keeping one Hermitian half of the uv plane.

    The channels are sorted in ascending order. A file without weights gets weights of one.
    """
    with reading(path, "ps_eor's HDF5 cube"), h5py.File(path, "r", locking=False) as file:
        names = [f"ft_cube/{name}" for name in ("data", "freqs", "uu", "vv")]
        if missing := [name for name in names if name not in file]:
            raise InputError(f"{path} has no /{missing[0]}: it is not a cube of ps_eor's or ours.")
        if file[names[0]].size > MOST_VALUES:
            raise InputError(f"{path} has more than {MOST_VALUES:,} values. Split it by band.")
        data, freq, u, v = (file[name][()] for name in names)
        if data.shape != (len(freq), len(u)) or u.shape != v.shape:
            raise InputError(f"{path}: data has the shape {data.shape}, which is not freqs by uu.")
        weight = np.ones(data.shape)
        if "weights" in file:
            scale = np.asarray(file.get("weights/uv_scale", 1.0))
            weight = weight * np.real(file["weights/data"][()] * scale)
        attributes, field = file[names[0]].attrs, _field(u, v, path)
        ra, dec = (float(np.radians(attributes.get(f"CRVAL{axis}", 0.0))) for axis in (1, 2))
        x = np.rint(u * field * -np.sign(attributes.get("CDELT1", -1))).astype(int)
        window = _window(attributes, field)
    y = np.rint(-v * field).astype(int)
    side = np.where((y > 0) | ((y == 0) & (x > 0)), 1, -1)
    ours_first = np.argsort(-side, kind="stable")
    cells = ours_first[np.unique((np.c_[y, x] * side[:, None])[ours_first], True, axis=0)[1]]
    data = np.where(side > 0, data, data.conj()).astype(complex)
    whole = WeightedCube(
        data, weight, freq, x * side / field, y * side / field, field, (ra, dec), window
    )
    return whole.part(np.argsort(freq), cells)


def write_ps_eor(path: str | Path, cube: VisibilityCube) -> None:
    """Write a gridded cube in ps_eor's format, with both Hermitian halves of the uv plane.

    The weights are the inverse variances of the complex noise, in 1/K^2.
    """
    grid = cube.image_grid
    keys = axis_keys(grid, cube.freq_hz[0], cube.channel_hz)
    keys |= {"WCSAXES": 4, "shape": np.array([grid.size, grid.size])}
    groups = {"ft_cube": cube.data, "weights": (0.5 / cube.noise_variance).astype(complex)}
    with atomic(path) as partial, h5py.File(partial, "w", locking=False) as file:
        file.attrs["format"] = np.bytes_(versions.stamp("ps_eor"))
        for name, values in groups.items():
            group = file.create_group(name)
            group["data"], group["freqs"] = np.c_[values, values.conj()], cube.freq_hz
            group["uu"], group["vv"] = np.r_[cube.u, -cube.u], np.r_[-cube.v, cube.v]
            for key, value in keys.items():
                if not isinstance(value, str):
                    group["data"].attrs[key] = value
                elif value:
                    group["data"].attrs[key] = np.bytes_(value)
