"""One pass of gridding or degridding, over rows that come a piece at a time.

Many channels on a small image share a `Lattice`. Few channels, or a large image, go through ducc0.
"""

from collections.abc import Callable

import numpy as np

from dawnsift.image import Grid
from dawnsift.imaging import FEWEST_CHANNELS, gridder
from dawnsift.imaging.lattice import Lattice
from dawnsift.units import LIGHT_SPEED, Array

MOST_BYTES = 2**30
ROOM = 1.03, 1.4  # on a lattice's first extents, and on those that later rows outgrow


def _lattice_for(
    uvw: Array, freq_hz: Array, grid: Grid, accuracy: float, last: Lattice | None
) -> Lattice | None:
    """The last lattice if it serves, or a new one; None if ducc0 is the better."""
    if len(freq_hz) < FEWEST_CHANNELS:
        return None
    nyquist_m = grid.longest_baseline * LIGHT_SPEED / freq_hz.min()
    # A baseline keeps its length as the Earth turns, so that bounds the rows still to come.
    uv_m, w_m = np.linalg.norm(uvw, axis=1).max() * ROOM[0], np.abs(uvw[:, 2]).max() * ROOM[0]
    if last and np.array_equal(last.freq_hz, freq_hz):
        if last.holds(uvw):
            return last
        uv_m, w_m = max(uv_m, last.uv_m), max(w_m * ROOM[1], last.w_m)
    lattice = Lattice(grid, freq_hz, min(uv_m, nyquist_m), w_m, accuracy)
    return lattice if lattice.nbytes <= MOST_BYTES else None


class Gridding:
    """Sums weighted visibilities into images. They must be zero beyond the grid's reach."""

    def __init__(self, grid: Grid, images: int, accuracy: float) -> None:
        self._grid, self._accuracy = grid, accuracy
        self._images = np.zeros((images, grid.size, grid.size))
        self._lattice: Lattice | None = None
        self._cells: Array = np.empty(0)
        self._numbers: Array = np.empty(0, int)

    def add(self, uvw: Array, freq_hz: Array, numbers: Array, vis: Array) -> None:
        """Add visibilities [row, channel or 1]. `numbers` give each channel's image."""
        lattice = _lattice_for(uvw, freq_hz, self._grid, self._accuracy, self._lattice)
        if lattice is None:
            vis = np.broadcast_to(vis, (len(uvw), len(freq_hz)))
            for number in np.unique(numbers):
                own = numbers == number
                self._images[number] += gridder.to_image(
                    vis[:, own], uvw, freq_hz[own], self._grid, self._accuracy
                )
            return
        if lattice is not self._lattice or vis.shape[1] > self._cells.shape[-1]:
            self.images()
            self._lattice, self._numbers, self._cells = (
                lattice,
                numbers,
                lattice.zeros(vis.shape[1]),
            )
        lattice.add(self._cells, uvw, np.broadcast_to(vis, (len(uvw), self._cells.shape[-1])))

    def images(self) -> Array:
        """The sums so far, as [image, y, x]."""
        if self._lattice:
            for number, image in zip(self._numbers, self._lattice.images(self._cells), strict=True):
                self._images[number] += image
        self._lattice, self._cells = None, np.empty(0)
        return self._images


class Degridding:
    """Visibilities of a model, which gives its images [channel, y, x] at any frequencies."""

    def __init__(self, grid: Grid, model: Callable[[Array], Array], accuracy: float) -> None:
        self._grid, self._model, self._accuracy = grid, model, accuracy
        self._lattice: Lattice | None = None
        self._cells = np.empty(0)

    def __call__(self, uvw: Array, freq_hz: Array) -> Array:
        """[row, channel]. Values beyond the grid's reach mean nothing."""
        lattice = _lattice_for(uvw, freq_hz, self._grid, self._accuracy, self._lattice)
        if lattice is None:
            return np.hstack(
                [
                    gridder.to_visibilities(self._model(f)[0], uvw, f, self._grid, self._accuracy)
                    for f in freq_hz[:, None]
                ]
            )
        if lattice is not self._lattice:
            self._lattice, self._cells = lattice, lattice.of_images(self._model(freq_hz))
        return lattice.visibilities(self._cells, uvw)
