"""Gridded visibilities: what the power spectra and the Gaussian processes are made from."""

from dataclasses import dataclass

import numpy as np

from dawnsift.units import Array


@dataclass(frozen=True)
class VisibilityCube:
    """Visibilities [channel, cell] in kelvin, over one Hermitian half of the uv plane.

    Flagged channels and empty cells are absent, so `freq_hz` ascends but may have gaps.
    """

    data: Array
    noise_variance: Array  # [channel, cell], of the real or the imaginary part, in K^2
    freq_hz: Array
    u: Array  # wavelengths
    v: Array
    field: float  # side of the transformed image, in radians
    beam_mean_square: float = 1.0  # of the primary beam over that image
    beam_correlation: float = 1.0  # <A^4> / <A^2>^2: how many cells are worth one

    @property
    def baseline(self) -> Array:
        """Length of each cell's baseline, in wavelengths."""
        return np.hypot(self.u, self.v)

    @property
    def channel_hz(self) -> float:
        return float(np.diff(self.freq_hz).min())
