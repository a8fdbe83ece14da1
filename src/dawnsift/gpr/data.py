"""A cube as the Gaussian processes see it: normalised real columns, in bins of baseline length."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from dawnsift.cosmology import Geometry
from dawnsift.cube import VisibilityCube
from dawnsift.errors import InputError
from dawnsift.spectra.power import baseline_bins
from dawnsift.units import Array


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

    @classmethod
    def of(cls, cube: VisibilityCube, edges: Array) -> Self:
        cells, middles = baseline_bins(cube.baseline, edges)
        scale = float(cube.data.real.std())
        if not cells or not 0 < scale < np.inf:
            raise InputError("The cube has no finite, varying data in the range of baselines.")
        return cls(
            [np.c_[cube.data[:, own].real, cube.data[:, own].imag] / scale for own in cells],
            cells,
            np.stack([cube.noise_variance[:, own].mean(axis=1) for own in cells], 1) / scale**2,
            middles,
            float(np.clip(edges[0], 10, 1000)),
            cube.freq_hz,
            scale,
        )

    @cached_property
    def _lags(self) -> tuple[Array, Array]:
        separation = np.round(np.abs(self.freq_hz[:, None] - self.freq_hz))
        distinct, index = np.unique(separation, return_inverse=True)
        return distinct / 1e6, index.reshape(separation.shape)

    @property
    def lag_mhz(self) -> Array:
        """The distinct separations of channels, from zero up: all that a kernel is needed at."""
        return self._lags[0]

    @property
    def lag_index(self) -> Array:
        """Which of them each pair of channels has."""
        return self._lags[1]

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry.of_band(self.freq_hz)
