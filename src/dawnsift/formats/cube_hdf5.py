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


def write_cube(path: str | Path, cube: VisibilityCube) -> None:
    with atomic(path) as partial, h5py.File(partial, "w", locking=False) as file:
        file.attrs["format"] = versions.stamp("cube")
        for field in fields(cube):
            file[field.name] = getattr(cube, field.name)
            file[field.name].attrs["unit"] = UNITS.get(field.name, "")


def read_cube(path: str | Path) -> VisibilityCube:
    with h5py.File(path, "r", locking=False) as file:
        versions.require("cube", file.attrs.get("format"), path)
        stored = {field.name: file[field.name][()] for field in fields(VisibilityCube)[:-1]}
        ra, dec = file.get("centre", (0.0, 0.0))  # the first release did not store it
    return VisibilityCube(**stored, centre=(float(ra), float(dec)))
