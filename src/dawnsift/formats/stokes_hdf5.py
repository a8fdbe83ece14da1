"""dawnsift's working copy of a user's visibilities: Stokes I, in a group a spectral window.

A group has `freq_hz`, ascending; `uvw`, `time_s` and `baseline` for each row; and `vis` in Jy and
`weight` as [row, channel]. `total` is each channel's sum of weights. The file's attributes hold its
`Pointing`, and how many values of the user's file were `read`, `listed` in the settings as flagged,
and `kept`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import h5py

from dawnsift.core.units import Array
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic
from dawnsift.formats.correlations import Pointing

TILE = (1024, 16)  # rows and channels


@contextmanager
def create(path: str | Path, pointing: Pointing) -> Iterator[h5py.File]:
    """Yield a new working copy to fill. It appears at `path` if the block raises no error."""
    with atomic(path) as partial, h5py.File(partial, "w", locking=False) as file:
        file.attrs.update(format=versions.stamp("stokes"), **asdict(pointing))
        yield file


@contextmanager
def opened(path: str | Path) -> Iterator[h5py.File]:
    """Open a working copy for reading, and check its format."""
    with h5py.File(path, "r", locking=False) as file:
        versions.require("stokes", file.attrs.get("format"), path)
        yield file


def pointing(file: h5py.File) -> Pointing:
    """The `Pointing` that is stored in an open working copy."""
    ra, dec = file.attrs["centre"]
    return Pointing((ra, dec), bool(file.attrs.get("drifts")), bool(file.attrs.get("phased", True)))


def append(group: h5py.Group, **columns: Array) -> None:
    """Append rows [row, ...] to each named dataset of a group, creating it if it is absent."""
    for name, values in columns.items():
        if name not in group:
            tile = (TILE[0], *(min(TILE[1], size) for size in values.shape[1:]))
            cell = values.shape[1:]
            group.create_dataset(
                name, (0, *cell), values.dtype, maxshape=(None, *cell), chunks=tile
            )
        start = len(group[name])
        group[name].resize(start + len(values), axis=0)
        group[name][start:] = values
