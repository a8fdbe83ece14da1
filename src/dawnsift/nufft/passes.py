"""One pass of gridding or degridding, over rows that come a chunk at a time.

The short baselines of many channels share a `MultichannelGridder`. The other rows go through ducc0.
"""

from collections.abc import Callable, Iterator

import numpy as np

from dawnsift.core.image import Grid
from dawnsift.core.units import LIGHT_SPEED, Array
from dawnsift.nufft import FEWEST_CHANNELS, ducc
from dawnsift.nufft.multichannel import MultichannelGridder

MOST_BYTES = 2**30
ROOM = 1.03, 1.4  # on a gridder's first extents, and on those that later rows outgrow
SHARES = (1, 0.95, 0.9, 0.8, 0.7, 0.6, 0.45, 0.3)  # of the rows, that a gridder may be made for
ROW_WORTH = 3000  # ducc0's time for a row, over a gridder's for a cell and a line of pixels
PIXEL_WORTH = 0.3  # of a row


class _Pass:
    """`rows` is about how many each channel will have in all, which a gridder must be worth."""

    def __init__(self, grid: Grid, accuracy: float, rows: float) -> None:
        self._grid, self._accuracy, self._rows = grid, accuracy, rows
        self._gridder: MultichannelGridder | None = None
        self._cells: Array = np.empty(0)

    def _new_gridders(
        self, uvw: Array, freq_hz: Array, last: MultichannelGridder | None
    ) -> Iterator[MultichannelGridder]:
        """A baseline keeps its length as the Earth turns, so that bounds the rows still to come."""
        nyquist_m = self._grid.longest_baseline * LIGHT_SPEED / freq_hz.min()
        length = np.linalg.norm(uvw, axis=1)
        for reach in np.quantile(length, SHARES):
            uv_m, w_m = reach * ROOM[0], np.abs(uvw[length <= reach, 2]).max() * ROOM[0]
            if last:
                uv_m, w_m = max(uv_m, last.uv_m), max(w_m * ROOM[1], last.w_m)
            gridder = MultichannelGridder(
                self._grid, freq_hz, min(uv_m, nyquist_m), w_m, self._accuracy
            )
            if gridder.nbytes <= MOST_BYTES:
                yield gridder

    def _quickest(self, uvw: Array, freq_hz: Array) -> MultichannelGridder | None:
        """The last gridder, a new one or none, were the whole pass like these rows."""
        if len(freq_hz) < FEWEST_CHANNELS:
            return None
        last, size = self._gridder, self._grid.size
        last = last if last and np.array_equal(last.freq_hz, freq_hz) else None
        if last and last.holds(uvw).all():
            return last

        def cost(gridder: MultichannelGridder | None) -> float:
            left = np.mean(~gridder.holds(uvw)) if gridder else 1
            own = gridder.cells * size / ROW_WORTH if gridder and gridder is not last else 0
            return own + (left > 0) * self._rows * (left + PIXEL_WORTH * size**2 / len(uvw))

        best = min([last, *self._new_gridders(uvw, freq_hz, last)], key=cost)
        return best if best and best.holds(uvw).any() else None


def _split(gridder: MultichannelGridder | None, uvw: Array) -> tuple[Array | slice, Array]:
    """The rows that a gridder holds, as a slice if that is all of them, and the others."""
    held = gridder.holds(uvw) if gridder else np.zeros(len(uvw), bool)
    return slice(None) if held.all() else held, np.flatnonzero(~held)


class Gridding(_Pass):
    """A running sum of weighted visibilities into images.

    The visibilities must be zero beyond the grid's Nyquist limit (see `ducc.in_reach`).

    Parameters
    ----------
    grid : Grid
    images : int
        How many images to make.
    accuracy : float
        The relative error that is allowed.
    rows : float
        About how many rows each channel will have in all. It is used to choose the fastest method.
    """

    def __init__(self, grid: Grid, images: int, accuracy: float, rows: float) -> None:
        super().__init__(grid, accuracy, rows)
        self._images = np.zeros((images, grid.size, grid.size))
        self._numbers: Array = np.empty(0, int)

    def add(self, uvw: Array, freq_hz: Array, numbers: Array, vis: Array) -> None:
        """Add a chunk of visibilities to the images.

        Parameters
        ----------
        uvw : array [row, 3]
            In metres.
        freq_hz : array [channel]
        numbers : int array [channel]
            The image that each channel goes into.
        vis : array [row, channel or 1]
            Already multiplied by their weights.
        """
        gridder = self._quickest(uvw, freq_hz)
        held, others = _split(gridder, uvw)
        if gridder:
            if gridder is not self._gridder or vis.shape[1] > self._cells.shape[-1]:
                self.images()
                self._gridder, self._numbers = gridder, numbers
                self._cells = gridder.zeros(vis.shape[1])
            values = vis[held]
            values = np.broadcast_to(values, (len(values), self._cells.shape[-1]))
            gridder.add(self._cells, uvw[held], values)
            uvw, vis = uvw[others], vis[others]
        vis = np.broadcast_to(vis, (len(uvw), len(freq_hz)))
        for number in np.unique(numbers) if others.size else []:
            own = numbers == number
            self._images[number] += ducc.to_image(
                vis[:, own], uvw, freq_hz[own], self._grid, self._accuracy
            )

    def images(self) -> Array:
        """The images [image, y, x] so far, not yet divided by the sums of the weights."""
        if self._gridder:
            for number, image in zip(self._numbers, self._gridder.images(self._cells), strict=True):
                self._images[number] += image
        self._gridder, self._cells = None, np.empty(0)
        return self._images


class Degridding(_Pass):
    """A predictor of a sky model's visibilities, which is called for each chunk of rows.

    Parameters
    ----------
    grid : Grid
    model : callable
        Given frequencies [channel] in Hz, it returns images [channel, y, x] in Jy/pixel.
    accuracy : float
        The relative error that is allowed.
    rows : float
        About how many rows each channel will have in all. It is used to choose the fastest method.
    """

    def __init__(
        self, grid: Grid, model: Callable[[Array], Array], accuracy: float, rows: float
    ) -> None:
        super().__init__(grid, accuracy, rows)
        self._model = model

    def __call__(self, uvw: Array, freq_hz: Array) -> Array:
        """The visibilities [row, channel] in Jy, at `uvw` [row, 3] in metres.

        Values beyond the grid's Nyquist limit mean nothing.
        """
        gridder = self._quickest(uvw, freq_hz)
        held, others = _split(gridder, uvw)
        if gridder and gridder is not self._gridder:
            self._gridder, self._cells = gridder, gridder.of_images(self._model(freq_hz))
        if gridder and not others.size:
            return gridder.visibilities(self._cells, uvw)
        far = uvw[others]
        columns = [
            ducc.to_visibilities(self._model(freq)[0], far, freq, self._grid, self._accuracy)
            for freq in freq_hz[:, None]
        ]
        vis = np.empty((len(uvw), len(freq_hz)), columns[0].dtype)
        vis[others] = np.hstack(columns)
        if gridder:
            vis[held] = gridder.visibilities(self._cells, uvw[held])
        return vis
