"""A w-gridder for many channels at once.

Its uv grid is in metres, so a row of visibilities falls on the same cells in every channel, and
only the transform to the image depends on the frequency. The w-term is interpolated between planes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.polynomial.chebyshev import chebpts1

from dawnsift.core.coordinates import complete_lmn
from dawnsift.core.image import Grid
from dawnsift.core.interpolation import from_nodes, terms_needed
from dawnsift.core.units import LIGHT_SPEED, Array
from dawnsift.nufft.operator import GriddingKernel, GriddingOperator

OVERSAMPLING = 2.0
FINEST_SINGLE = 1e-5  # single precision reaches this accuracy
CACHE_LINE = 16  # channels that are written at once


def phasor(cycles: Array, real: type) -> Array:
    """Compute exp(2 pi i `cycles`) faster than a complex `exp`, in the precision of type `real`."""
    angle = (2 * np.pi * (cycles - np.rint(cycles))).astype(real)
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1).view(np.result_type(real, 1j))[..., 0]


@dataclass(frozen=True)
class MultichannelGridder:
    """A w-gridder whose channels share one uv grid in metres, over half of the uv plane.

    It holds no data. Its methods take and return complex arrays of cells, [v, u, w plane, channel].

    Attributes
    ----------
    grid : Grid
        The pixels of the images.
    freq_hz : array [channel]
    uv_m, w_m : float
        The largest |u| or |v|, and the largest |w|, that it can hold.
    accuracy : float
        The relative error that is allowed.
    """

    grid: Grid
    freq_hz: Array
    uv_m: float
    w_m: float
    accuracy: float

    @property
    def _real(self) -> type:
        return np.float32 if self.accuracy >= FINEST_SINGLE else np.float64

    @property
    def _kernel(self) -> GriddingKernel:
        return GriddingKernel(self.accuracy, OVERSAMPLING)

    @property
    def _cell_m(self) -> float:
        field = self.grid.size * self.grid.pixel
        return float(LIGHT_SPEED / self.freq_hz.max() / field / OVERSAMPLING)

    @cached_property
    def _axes(self) -> tuple[Array, Array]:
        reach = self.uv_m / self._cell_m
        return self._kernel.axis(0, reach), self._kernel.axis(-reach, reach)

    @property
    def _middle(self) -> float:
        """Of the range of (n - 1) / wavelength, over all pixels and channels."""
        corner = complete_lmn(*self.grid.offsets[[0, 0]])[2] - 1
        return float(corner * self.freq_hz.max() / LIGHT_SPEED / 2)

    @cached_property
    def _planes(self) -> int:
        return terms_needed(np.pi * self.w_m * abs(self._middle), self.accuracy)

    def _shape(self, channels: int) -> tuple[int, ...]:
        return len(self._axes[0]), len(self._axes[1]), self._planes, channels

    @property
    def cells(self) -> float:
        """The number of cells in one channel, over all the w planes."""
        return float(np.prod(self._shape(1)))

    @property
    def nbytes(self) -> float:
        """The memory that the cells of all the channels take, in bytes."""
        return 2 * np.dtype(self._real).itemsize * self.cells * len(self.freq_hz)

    def holds(self, uvw: Array) -> Array:
        """A mask [row] of the baselines `uvw` [row, 3], in metres, that lie within its range."""
        return np.asarray(np.all(np.abs(uvw) <= [self.uv_m, self.uv_m, self.w_m], axis=1))

    def zeros(self, channels: int) -> Array:
        """Make empty cells [v, u, w plane, channel].

        One channel is enough if all would hold the same values.
        """
        return np.zeros(self._shape(channels), np.result_type(self._real, 1j))

    def _place(self, uvw: Array) -> tuple[GriddingOperator, Array, Array]:
        """The rows' operator, which rows are mirrored to v > 0, and their w-term at `_middle`."""
        mirrored = uvw[:, 1:2] < 0
        u, v, w = np.where(mirrored, -uvw, uvw).T
        points = np.c_[v, u] / self._cell_m - [axis[0] for axis in self._axes]
        shares: Array = from_nodes(self._planes, w / (self.w_m or 1)).astype(self._real)
        phase = phasor(uvw[:, 2:] * self._middle, self._real)
        return GriddingOperator(self._kernel, points, shares), mirrored, phase

    def add(self, cells: Array, uvw: Array, vis: Array) -> None:
        """Add visibilities [row, channel] at `uvw` [row, 3], in metres, to the cells in place."""
        operator, mirrored, phase = self._place(uvw)
        values = np.multiply(vis, phase.conj(), dtype=cells.dtype, order="C")
        np.conjugate(values, out=values, where=mirrored)
        operator.spread(values.view(self._real), cells.view(self._real))

    def visibilities(self, cells: Array, uvw: Array) -> Array:
        """Interpolate the cells to visibilities [row, channel] at `uvw` [row, 3], in metres."""
        operator, mirrored, phase = self._place(uvw)
        values = operator.gather(cells.view(self._real)).view(cells.dtype)
        np.conjugate(values, out=values, where=mirrored)
        values *= phase
        return values

    def _transforms(self, sign: int) -> Iterator[tuple[Array, Array, Array]]:
        """Each channel's waves [v, y] and [u, x], and its w-terms [plane, y, x]."""
        depths, where = np.unique(complete_lmn(*self.grid.lm)[..., 2] - 1, return_inverse=True)
        planes = sign * self.w_m * chebpts1(self._planes)[:, None]
        cycles = np.outer(self.freq_hz / LIGHT_SPEED, self._cell_m * self.grid.offsets)
        tapers: Array = self._kernel.transform(cycles).astype(self._real)
        for freq, own, taper in zip(self.freq_hz, sign * cycles, tapers, strict=True):
            yield (
                phasor(np.outer(self._axes[0], own), self._real) / taper,
                phasor(np.outer(self._axes[1], -own), self._real) / taper,
                phasor(planes * (depths * freq / LIGHT_SPEED - self._middle), self._real)[:, where],
            )

    def images(self, cells: Array) -> Iterator[Array]:
        """Yield each channel's image [y, x]: the plain sum over the added visibilities."""
        cells = np.broadcast_to(cells, self._shape(len(self.freq_hz)))
        for channel, (down, across, w_terms) in enumerate(self._transforms(-1)):
            own = np.ascontiguousarray(cells[..., channel]).transpose(2, 0, 1).copy()
            yield (down.T @ (own @ across) * w_terms).sum(axis=0).real

    def of_images(self, images: Iterable[Array]) -> Array:
        """Transform one image [y, x] in Jy/pixel for each channel into cells for `visibilities`."""
        cells = self.zeros(len(self.freq_hz))
        planes = (
            down @ (image.astype(self._real) * w_terms) @ across.T
            for image, (down, across, w_terms) in zip(images, self._transforms(1), strict=True)
        )
        for start in range(0, len(self.freq_hz), CACHE_LINE):
            cells[..., start : start + CACHE_LINE] = np.transpose(
                list(islice(planes, CACHE_LINE)), (2, 3, 1, 0)
            )
        return cells
