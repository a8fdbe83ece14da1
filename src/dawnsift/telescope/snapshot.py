"""Visibilities of many directions and channels at one moment, when the array is nearly flat.

Then w = a u + b v + d with d small. The first two terms only shift each direction, and the third
is a short power series, so no w-planes are needed. Directions and baselines each have a
`GriddingOperator` that all channels share, and a matrix product joins the two grids.
"""

import numpy as np
from numpy.polynomial.chebyshev import chebpts1

from dawnsift.core.interpolation import terms_needed
from dawnsift.core.units import LIGHT_SPEED, Array
from dawnsift.nufft.multichannel import phasor
from dawnsift.nufft.operator import GriddingKernel, GriddingOperator

OVERSAMPLING = 1.6
MOST_CELLS = 400  # along a side; beyond it, ducc0's FFTs are faster
MOST_TERMS = 6
TAPER_TERMS = 12


class FlatSnapshot:
    """The Fourier transform from sources to the baselines of a nearly flat array, at one time.

    Parameters
    ----------
    uvw : array [row, 3]
        The baselines in metres.
    freq_hz : array [channel]
    lmn : array [source, 3]
        Direction cosines about the phase centre.
    accuracy : float
        The relative accuracy to aim for.
    """

    def __init__(self, uvw: Array, freq_hz: Array, lmn: Array, accuracy: float) -> None:
        self._kernel, self._waves = GriddingKernel(accuracy, OVERSAMPLING), freq_hz / LIGHT_SPEED
        self._mirrored = uvw[:, 1:2] < 0
        uvw = np.where(self._mirrored, -uvw, uvw)
        tilt = np.linalg.lstsq(uvw[:, :2], uvw[:, 2])[0]
        self._height, self._depth = uvw[:, 2] - uvw[:, :2] @ tilt, lmn[:, 2] - 1
        swing = np.abs(self._height).max() * np.abs(self._depth).max() * self._waves.max()
        self._terms = terms_needed(2 * np.pi * swing, accuracy)
        # Both sets of points are in cells, as (y, x). A product of two cells is `_area` metres.
        ground, sky = uvw[:, 1::-1], (lmn[:, :2] + np.outer(self._depth, tilt))[:, ::-1]
        spare = self._kernel.width / 2
        reach, field = np.abs(ground).max() + 1, np.abs(sky).max() + 1e-6
        limit = 1 / (2 * OVERSAMPLING * self._waves.max())
        sky_cell = limit / reach
        ground_cell = limit / (field + spare * sky_cell)
        self._ground, self._sky = ground / ground_cell, sky / sky_cell
        self._area = ground_cell * sky_cell

    @property
    def is_small(self) -> bool:
        """Whether the sky's grid and the series in w are small enough for this to be fast."""
        return self._terms <= MOST_TERMS and 2 * np.abs(self._sky).max() <= MOST_CELLS

    def _operator(
        self, points: Array, axes: tuple[Array, Array], series: Array
    ) -> GriddingOperator:
        shares = np.vander(series, self._terms, increasing=True)
        return GriddingOperator(self._kernel, points - [axis[0] for axis in axes], shares)

    def _transform(self, sky: Array, cells: Array, v: Array, u: Array) -> Array:
        """From the sky's grid to the ground's, both as [y, x, term, channel]."""
        ground = np.empty((len(self._waves), self._terms, len(v), len(u)), complex)
        scales = self._area * self._waves
        tapers = self._kernel.transform(np.minimum(np.outer(scales, np.abs(cells)), 0.5))
        products, where = np.unique(np.outer(cells, u), return_inverse=True)
        powers = np.arange(self._terms)[:, None, None]
        factorials = np.maximum(powers, 1).cumprod(axis=0)
        for channel, own in enumerate(np.ascontiguousarray(sky.transpose(3, 2, 1, 0))):
            across = phasor(scales[channel] * products, float)[where]
            across *= 1 / tapers[channel, :, None]
            half = (own @ across[:, -len(v) :].view(float)).view(complex)  # [term, x, v]
            half *= (2j * np.pi * self._waves[channel]) ** powers / factorials
            np.matmul(half.transpose(0, 2, 1), across, out=ground[channel])
        return np.ascontiguousarray(ground.transpose(2, 3, 1, 0))

    def _taper(self) -> Array:
        """The sky's kernel, transformed to each [row, channel]. Its logarithm is a short series."""
        nodes, degrees = chebpts1(4 * TAPER_TERMS), 2 * np.arange(TAPER_TERMS)
        logarithm = np.log(self._kernel.transform(nodes / (2 * OVERSAMPLING)))
        series = np.linalg.lstsq(nodes[:, None] ** degrees, logarithm)[0]
        at_top = self._ground * (2 * OVERSAMPLING * self._area * self._waves.max())
        by_row = sum(np.vander(x**2, TAPER_TERMS, increasing=True) for x in at_top.T) * series
        return np.asarray(np.exp(by_row @ (self._waves / self._waves.max()) ** degrees[:, None]))

    def visibilities(self, flux: Array) -> Array:
        """Transform fluxes [source, channel] into visibilities [row, channel], in the same unit."""
        field, reach = np.abs(self._sky).max(), np.abs(self._ground).max()
        cells = self._kernel.axis(-field, field)
        v, u = self._kernel.axis(0, reach), self._kernel.axis(-reach, reach)
        sky = np.zeros((len(cells), len(cells), self._terms, len(self._waves)))
        self._operator(self._sky, (cells, cells), self._depth).spread(flux, sky)
        ground = self._transform(sky, cells, v, u).view(float)
        vis = self._operator(self._ground, (v, u), self._height).gather(ground).view(complex)
        vis *= 1 / self._taper()
        return np.conjugate(vis, out=vis, where=self._mirrored)
