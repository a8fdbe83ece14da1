"""Gridded visibilities: what the power spectra and the Gaussian processes are made from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dawnsift.coordinates import Direction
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
    centre: Direction = (0.0, 0.0)  # of that image
    window: Array | None = None  # [y, x]: any taper on that image, which counts as part of the beam

    @property
    def baseline(self) -> Array:
        """Length of each cell's baseline, in wavelengths."""
        return np.hypot(self.u, self.v)

    @property
    def channel_hz(self) -> float:
        return float(np.diff(self.freq_hz).min())


@dataclass(frozen=True)
class WeightedCube:
    """A cube as it comes in, with its flagged channels and empty cells, and no noise yet.

    Weights are inverse variances, but for a smooth function of frequency and baseline length.
    """

    data: Array
    weight: Array  # [channel, cell]; zero where nothing was measured
    freq_hz: Array
    u: Array
    v: Array
    field: float
    centre: Direction
    window: Array | None = None  # [y, x]: what the image was multiplied by before its transform

    @property
    def baseline(self) -> Array:
        return np.hypot(self.u, self.v)

    def part(self, channels: Array, cells: Array) -> Self:
        chosen = np.ix_(channels, cells)
        return replace(
            self,
            data=self.data[chosen],
            weight=self.weight[chosen],
            freq_hz=self.freq_hz[channels],
            u=self.u[cells],
            v=self.v[cells],
        )
