"""dawnsift's own HDF5 file of a `VisibilityCube`."""

import json
from dataclasses import MISSING, asdict, fields
from pathlib import Path

import h5py

from dawnsift.core.cosmology import Cosmology
from dawnsift.core.cube import Dropped, Nights, VisibilityCube
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic

UNITS = {
    "data": "K",
    "noise_variance": "K2",
    "nights/data": "K",
    "nights/noise_variance": "K2",
    "freq_hz": "Hz",
    "u": "wavelengths",
    "v": "wavelengths",
    "field": "rad",
    "centre": "rad",
    "sidereal": "rad",
}
ARRAYS = [
    each for each in fields(VisibilityCube) if each.name not in ("nights", "dropped", "cosmology")
]
# A file may not say where its noise came from. It is then trusted as far as a noise cube is.
UNKNOWN_NOISE_ERROR = 0.1


def write_cube(path: str | Path, cube: VisibilityCube) -> None:
    """Write a cube as HDF5, with a `unit` attribute on each array."""
    arrays = {each.name: getattr(cube, each.name) for each in ARRAYS}
    if cube.nights:
        arrays |= {"nights/data": cube.nights.data, "nights/noise_variance": cube.night_variance}
    with atomic(path) as partial, h5py.File(partial, "w", locking=False) as file:
        file.attrs["format"] = versions.stamp("cube")
        for name, values in arrays.items():
            if values is not None:
                file[name] = values
                file[name].attrs["unit"] = UNITS.get(name, "")
        file["dropped"] = json.dumps([asdict(each) for each in cube.dropped])
        file["cosmology"] = json.dumps(asdict(cube.cosmology))
        if cube.nights:
            file["nights/names"] = list(cube.nights.names)


def read_cube(path: str | Path) -> VisibilityCube:
    """Read a cube that `write_cube` wrote."""
    with h5py.File(path, "r", locking=False) as file:
        versions.require("cube", file.attrs.get("format"), path)
        names = [each.name for each in ARRAYS if each.name in file or each.default is MISSING]
        stored = {name: file[name][()] for name in names}
        dropped = json.loads(file["dropped"][()]) if "dropped" in file else []
        cosmology = Cosmology(**json.loads(file["cosmology"][()]) if "cosmology" in file else {})
        nights = None
        if group := file.get("nights"):
            labels = tuple(group["names"].asstr())
            nights = Nights(group["data"][()], group["noise_variance"][()], labels)
    ra, dec = stored.pop("centre", (0.0, 0.0))
    stored.setdefault("noise_error", UNKNOWN_NOISE_ERROR)
    return VisibilityCube(
        **stored,
        centre=(float(ra), float(dec)),
        nights=nights,
        dropped=tuple(Dropped(**each) for each in dropped),
        cosmology=cosmology,
    )
