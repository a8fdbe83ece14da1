"""A cube as the Gaussian processes see it: normalised real columns, in bins of baseline length."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from dawnsift.cosmology import Geometry
from dawnsift.cube import VisibilityCube
from dawnsift.errors import InputError
from dawnsift.spectra.power import baseline_bins
from dawnsift.units import Array

ON_GRID = 1e-3  # of a channel's width


def _columns(visibilities: Array, cells: list[Array], scale_k: float) -> list[Array]:
    return [np.c_[visibilities[:, own].real, visibilities[:, own].imag] / scale_k for own in cells]


@dataclass(frozen=True)
class BinnedData:
    """Variances are in units of that of the cube's real part, so they have no dimension."""

    columns: list[Array]  # for each bin, [channel, real parts then imaginary parts]
    cells: list[Array]  # for each bin, where its cells are in the cube
    noise: Array  # [channel, bin]: one variance for all of a bin's columns
    baseline: Array  # each bin's midpoint, in wavelengths
    shortest: float  # the first bin edge, which power laws in baseline length start from
    freq_hz: Array
    scale_k: float
    correlation: float = 1.0  # how many cells the primary beam makes worth one

    @classmethod
    def of(cls, cube: VisibilityCube, edges: Array) -> Self:
        cells, middles = baseline_bins(cube.baseline, edges)
        scale = float(cube.data.real.std())
        if not cells or not 0 < scale < np.inf:
            raise InputError("The cube has no finite, varying data in the range of baselines.")
        return cls(
            _columns(cube.data, cells, scale),
            cells,
            np.stack([cube.noise_variance[:, own].mean(axis=1) for own in cells], 1) / scale**2,
            middles,
            float(np.clip(edges[0], 10, 1000)),
            cube.freq_hz,
            scale,
            cube.beam_correlation,
        )

    def holding(self, visibilities: Array) -> Self:
        """Other visibilities [channel, cell] of the same cells, in the same units."""
        return replace(self, columns=_columns(visibilities, self.cells, self.scale_k))

    @cached_property
    def channels(self) -> Array:
        """Where each channel is in `band_hz`."""
        steps = np.diff(self.freq_hz)
        return np.r_[0, np.cumsum(np.rint(steps / steps.min()).astype(int))]

    @cached_property
    def band_hz(self) -> Array:
        """The channels, with the flagged ones put back."""
        filled = np.interp(np.arange(self.channels[-1] + 1), self.channels, self.freq_hz)
        even = np.linspace(filled[0], filled[-1], len(filled))
        return even if np.abs(filled - even).max() < ON_GRID * (even[1] - even[0]) else filled

    @cached_property
    def _lags(self) -> tuple[Array, Array]:
        separation = np.round(np.abs(self.band_hz[:, None] - self.band_hz), 3)
        distinct, index = np.unique(separation, return_inverse=True)
        return distinct / 1e6, index.reshape(separation.shape)

    @property
    def lag_mhz(self) -> Array:
        """The distinct separations of channels, from zero up: all that a kernel is needed at."""
        return self._lags[0]

    @property
    def band_lag_index(self) -> Array:
        """Which of them each pair of `band_hz` has."""
        return self._lags[1]

    @cached_property
    def lag_index(self) -> Array:
        """The same, for the channels that hold data."""
        return self.band_lag_index[np.ix_(self.channels, self.channels)]

    @property
    def horizon_us(self) -> Array:
        """The delay of a source on the horizon, for each bin."""
        return self.baseline / (self.freq_hz.mean() / 1e6)

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry.of_band(self.freq_hz)
