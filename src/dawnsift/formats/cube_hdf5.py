"""dawnsift's own HDF5 file of gridded visibilities."""

from dataclasses import fields
from pathlib import Path

import h5py

from dawnsift.cube import VisibilityCube
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic

UNITS = {
    "data": "K",
    "noise_variance": "K2",
    "freq_hz": "Hz",
    "u": "wavelengths",
    "v": "wavelengths",
    "field": "rad",
    "centre": "rad",
}
OPTIONAL = ("centre", "window")  # the first release stored neither


def write_cube(path: str | Path, cube: VisibilityCube) -> None:
    with atomic(path) as partial, h5py.File(partial, "w", locking=False) as file:
        file.attrs["format"] = versions.stamp("cube")
        for name, values in vars(cube).items():
            if values is not None:
                file[name] = values
                file[name].attrs["unit"] = UNITS.get(name, "")


def read_cube(path: str | Path) -> VisibilityCube:
    with h5py.File(path, "r", locking=False) as file:
        versions.require("cube", file.attrs.get("format"), path)
        names = [f.name for f in fields(VisibilityCube) if f.name in file or f.name not in OPTIONAL]
        stored = {name: file[name][()] for name in names}
    ra, dec = stored.pop("centre", (0.0, 0.0))
    return VisibilityCube(**stored, centre=(float(ra), float(dec)))
