"""Between scattered points and a regular grid, for many channels that share the points.

Neighbouring points touch the same cells, so each small tile of the grid is one matrix product.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.polynomial.legendre import leggauss

from dawnsift.core.units import Array

WIDEST_TILE = 8
VISIT = 30  # fetching a tile's cells costs as much as so many points in it


@dataclass(frozen=True)
class GriddingKernel:
    """The "exponential of a semicircle" gridding kernel (Barnett, Magland & af Klinteberg 2019).

    Calling it gives its values at offsets that are measured in cells.

    Attributes
    ----------
    accuracy : float
        The relative error that is allowed.
    oversampling : float
        How many times finer the grid is than the Nyquist limit requires.
    """

    accuracy: float
    oversampling: float

    @property
    def width(self) -> int:
        """The kernel's full width in cells, which is as many as the accuracy needs."""
        decay = math.pi * math.sqrt(1 - 1 / self.oversampling)
        return math.ceil(math.log(4 / self.accuracy) / decay)

    def __call__(self, cells: Array) -> Array:
        steepness = 0.976 * math.pi * self.width * (1 - 0.5 / self.oversampling)
        inside = np.maximum(1 - (2 * cells / self.width) ** 2, 0)
        return np.asarray(np.exp(steepness * (np.sqrt(inside) - 1)) * (inside > 0))

    def transform(self, cycles: Array) -> Array:
        """The kernel's Fourier transform [...] at frequencies [...] in cycles per cell."""
        x, weight = (each[2 * self.width :] for each in leggauss(4 * self.width))
        waves = np.cos(np.pi * self.width * cycles[..., None] * x)
        return np.asarray(waves @ (self.width * weight * self(x * self.width / 2)))

    def axis(self, low: float, high: float) -> Array:
        """The indices of the cells that a `GriddingOperator` needs along one axis.

        The points lie between `low` and `high`, which are in cells.
        """
        first, last = (math.ceil(end - self.width / 2) for end in (low, high))
        return np.arange(first, last + self.width + WIDEST_TILE - 1)


class GriddingOperator:
    """The linear map between values [point, channel] and a grid [y, x, plane, channel].

    The values and the grid must have the same real type.

    Parameters
    ----------
    kernel : GriddingKernel
    points : array [point, 2]
        The y and x of each point, in cells from the grid's first.
    shares : array [point, plane]
        Each point's weight in each plane.
    """

    def __init__(self, kernel: GriddingKernel, points: Array, shares: Array) -> None:
        first = np.ceil(points - kernel.width / 2).astype(int)
        crowd = len(points) / np.count_nonzero(np.bincount(self._numbers(first)))
        side = min(
            range(1, WIDEST_TILE + 1),
            key=lambda side: (kernel.width + side - 1) ** 2 * (crowd + VISIT / side**2),
        )
        corner, self._span = first // side * side, kernel.width + side - 1
        tile = self._numbers(corner)
        self._order = np.argsort(tile, kind="stable")
        starts = np.flatnonzero(np.diff(tile[self._order], prepend=-1))
        self._edges = [*starts.tolist(), len(tile)]
        self._corners = corner[self._order[starts]].tolist()
        offset = (corner - points)[self._order].T[..., None] + np.arange(self._span)
        self._along_y, self._along_x = kernel(offset.astype(shares.dtype))
        self._shares = shares[self._order]

    @staticmethod
    def _numbers(cells: Array) -> Array:
        return np.asarray(cells[:, 0] * (cells[:, 1].max() + 1) + cells[:, 1])

    def _tiles(self) -> Iterator[tuple[tuple[slice, slice], Array, Array]]:
        """Each tile's cells, its points, and the weights [point, cell and plane] between them."""
        for (y, x), (start, stop) in zip(self._corners, pairwise(self._edges), strict=True):
            own, count = slice(start, stop), stop - start
            line = self._along_x[own, :, None] * self._shares[own, None]
            weights = self._along_y[own, :, None] * line.reshape(count, 1, -1)
            cells = slice(y, y + self._span), slice(x, x + self._span)
            yield cells, self._order[own], weights.reshape(count, -1)

    def spread(self, values: Array, grid: Array) -> None:
        """Convolve values [point, channel] with the kernel, and add them to the grid in place."""
        for cells, points, weights in self._tiles():
            tile = grid[cells]
            tile += (weights.T @ values[points]).reshape(tile.shape)

    def gather(self, grid: Array) -> Array:
        """Interpolate the grid to values [point, channel]. This is the transpose of `spread`."""
        values = np.empty((len(self._order), grid.shape[-1]), grid.dtype)
        for cells, points, weights in self._tiles():
            values[points] = weights @ grid[cells].reshape(-1, grid.shape[-1])
        return values
