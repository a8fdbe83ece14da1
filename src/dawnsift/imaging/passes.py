"""One pass of gridding or degridding, over rows that come a piece at a time.

The short baselines of many channels share a `Lattice`. The other rows go through ducc0.
"""

from collections.abc import Callable, Iterator

import numpy as np

from dawnsift.image import Grid
from dawnsift.imaging import FEWEST_CHANNELS, gridder
from dawnsift.imaging.lattice import Lattice
from dawnsift.units import LIGHT_SPEED, Array

MOST_BYTES = 2**30
ROOM = 1.03, 1.4  # on a lattice's first extents, and on those that later rows outgrow
SHARES = (1, 0.95, 0.9, 0.8, 0.7, 0.6, 0.45, 0.3)  # of the rows, that a lattice may be made for
ROW_WORTH = 3000  # ducc0's time for a row, over a lattice's for a cell and a line of pixels
PIXEL_WORTH = 0.3  # of a row


class _Pass:
    """`rows` is about how many each channel will have in all, which a lattice must be worth."""

    def __init__(self, grid: Grid, accuracy: float, rows: float) -> None:
        self._grid, self._accuracy, self._rows = grid, accuracy, rows
        self._lattice: Lattice | None = None
        self._cells: Array = np.empty(0)

    def _new_lattices(self, uvw: Array, freq_hz: Array, last: Lattice | None) -> Iterator[Lattice]:
        """A baseline keeps its length as the Earth turns, so that bounds the rows still to come."""
        nyquist_m = self._grid.longest_baseline * LIGHT_SPEED / freq_hz.min()
        length = np.linalg.norm(uvw, axis=1)
        for reach in np.quantile(length, SHARES):
            uv_m, w_m = reach * ROOM[0], np.abs(uvw[length <= reach, 2]).max() * ROOM[0]
            if last:
                uv_m, w_m = max(uv_m, last.uv_m), max(w_m * ROOM[1], last.w_m)
            lattice = Lattice(self._grid, freq_hz, min(uv_m, nyquist_m), w_m, self._accuracy)
            if lattice.nbytes <= MOST_BYTES:
                yield lattice

    def _quickest(self, uvw: Array, freq_hz: Array) -> Lattice | None:
        """The last lattice, a new one or none, were the whole pass like these rows."""
        if len(freq_hz) < FEWEST_CHANNELS:
            return None
        last, size = self._lattice, self._grid.size
        last = last if last and np.array_equal(last.freq_hz, freq_hz) else None
        if last and last.holds(uvw).all():
            return last

        def cost(lattice: Lattice | None) -> float:
            left = np.mean(~lattice.holds(uvw)) if lattice else 1
            own = lattice.cells * size / ROW_WORTH if lattice and lattice is not last else 0
            return own + (left > 0) * self._rows * (left + PIXEL_WORTH * size**2 / len(uvw))

        best = min([last, *self._new_lattices(uvw, freq_hz, last)], key=cost)
        return best if best and best.holds(uvw).any() else None


def _split(lattice: Lattice | None, uvw: Array) -> tuple[Array | slice, Array]:
    """The rows that a lattice holds, as a slice if that is all of them, and the others."""
    held = lattice.holds(uvw) if lattice else np.zeros(len(uvw), bool)
    return slice(None) if held.all() else held, np.flatnonzero(~held)


class Gridding(_Pass):
    """Sums weighted visibilities into images. They must be zero beyond the grid's reach."""

    def __init__(self, grid: Grid, images: int, accuracy: float, rows: float) -> None:
        super().__init__(grid, accuracy, rows)
        self._images = np.zeros((images, grid.size, grid.size))
        self._numbers: Array = np.empty(0, int)

    def add(self, uvw: Array, freq_hz: Array, numbers: Array, vis: Array) -> None:
        """Add visibilities [row, channel or 1]. `numbers` give each channel's image."""
        lattice = self._quickest(uvw, freq_hz)
        held, others = _split(lattice, uvw)
        if lattice:
            if lattice is not self._lattice or vis.shape[1] > self._cells.shape[-1]:
                self.images()
                self._lattice, self._numbers = lattice, numbers
                self._cells = lattice.zeros(vis.shape[1])
            values = vis[held]
            values = np.broadcast_to(values, (len(values), self._cells.shape[-1]))
            lattice.add(self._cells, uvw[held], values)
            uvw, vis = uvw[others], vis[others]
        vis = np.broadcast_to(vis, (len(uvw), len(freq_hz)))
        for number in np.unique(numbers) if others.size else []:
            own = numbers == number
            self._images[number] += gridder.to_image(
                vis[:, own], uvw, freq_hz[own], self._grid, self._accuracy
            )

    def images(self) -> Array:
        """The sums so far, as [image, y, x]."""
        if self._lattice:
            for number, image in zip(self._numbers, self._lattice.images(self._cells), strict=True):
                self._images[number] += image
        self._lattice, self._cells = None, np.empty(0)
        return self._images


class Degridding(_Pass):
    """Visibilities of a model, which gives its images [channel, y, x] at any frequencies."""

    def __init__(
        self, grid: Grid, model: Callable[[Array], Array], accuracy: float, rows: float
    ) -> None:
        super().__init__(grid, accuracy, rows)
        self._model = model

    def __call__(self, uvw: Array, freq_hz: Array) -> Array:
        """[row, channel]. Values beyond the grid's reach mean nothing."""
        lattice = self._quickest(uvw, freq_hz)
        held, others = _split(lattice, uvw)
        if lattice and lattice is not self._lattice:
            self._lattice, self._cells = lattice, lattice.of_images(self._model(freq_hz))
        if lattice and not others.size:
            return lattice.visibilities(self._cells, uvw)
        far = uvw[others]
        columns = [
            gridder.to_visibilities(self._model(freq)[0], far, freq, self._grid, self._accuracy)
            for freq in freq_hz[:, None]
        ]
        vis = np.empty((len(uvw), len(freq_hz)), columns[0].dtype)
        vis[others] = np.hstack(columns)
        if lattice:
            vis[held] = lattice.visibilities(self._cells, uvw[held])
        return vis
