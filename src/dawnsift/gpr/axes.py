"""The channel separations and baseline lengths at which a kernel is evaluated."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dawnsift.core.cosmology import PLANCK_2018, Cosmology, Geometry
from dawnsift.core.units import Array

ON_GRID = 1e-3  # of a channel's width


@dataclass(frozen=True)
class Axes:
    """The frequencies, baseline lengths and noise levels that a kernel may depend on.

    Every kernel depends on two channels only through their separation, which is called the lag.
    So a covariance is stored as [lag, baseline bin], and an index turns it into a matrix.

    Attributes
    ----------
    freq_hz : array [channel]
        The channels that hold data, in ascending order.
    baseline : array [bin]
        The length of each bin's baselines, in wavelengths.
    noise : array [bin]
        Each bin's mean noise variance, in any unit.
    shortest : float
        The baseline length, in wavelengths, that a kernel's `length_index` starts from.
    cosmology : Cosmology
    """

    freq_hz: Array
    baseline: Array
    noise: Array
    shortest: float
    cosmology: Cosmology = PLANCK_2018

    @cached_property
    def channels(self) -> Array:
        """The index in `band_hz` of each channel of `freq_hz`."""
        steps = np.diff(self.freq_hz)
        return np.r_[0, np.cumsum(np.rint(steps / steps.min()).astype(int))]

    @cached_property
    def band_hz(self) -> Array:
        """The frequencies [band channel] of the whole band, with the flagged channels put back."""
        filled = np.interp(np.arange(self.channels[-1] + 1), self.channels, self.freq_hz)
        even = np.linspace(filled[0], filled[-1], len(filled))
        return even if np.abs(filled - even).max() < ON_GRID * (even[1] - even[0]) else filled

    @property
    def channel_mhz(self) -> float:
        """The mean spacing of the channels of the band."""
        return float(np.diff(self.band_hz).mean() / 1e6)

    @cached_property
    def _lags(self) -> tuple[Array, Array]:
        separation = np.round(np.abs(self.band_hz[:, None] - self.band_hz), 3)
        distinct, index = np.unique(separation, return_inverse=True)
        return distinct / 1e6, index.reshape(separation.shape)

    @property
    def lag_mhz(self) -> Array:
        """The distinct separations of channels, from zero up."""
        return self._lags[0]

    @property
    def band_lag_index(self) -> Array:
        """Which of `lag_mhz` each pair of `band_hz` has, as [channel, channel]."""
        return self._lags[1]

    @cached_property
    def lag_index(self) -> Array:
        """Which of `lag_mhz` each pair of `freq_hz` has, as [channel, channel]."""
        return self.band_lag_index[np.ix_(self.channels, self.channels)]

    @cached_property
    def horizon_us(self) -> Array:
        """The delay [bin] of a source on the horizon, at the mean frequency."""
        return self.baseline / (self.freq_hz.mean() / 1e6)

    @cached_property
    def geometry(self) -> Geometry:
        """The comoving size of a radian and of a hertz, at the middle of the band."""
        return self.cosmology.geometry(self.freq_hz)
