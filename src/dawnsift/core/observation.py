"""An observation's times, channels and baselines, in OSKAR's conventions."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from dawnsift.core.array import Telescope, first_null
from dawnsift.core.coordinates import Direction, local_axes
from dawnsift.core.interpolation import gauss_rule
from dawnsift.core.units import DAY_S, LIGHT_SPEED, Array
from dawnsift.errors import InputError

SIDEREAL_PER_SOLAR = 1.00273790935
SPARE_NODES = 4


def sidereal_angle(mjd: float) -> float:
    """Greenwich apparent sidereal time in radians: IAU 1982, with UTC standing for UT1."""
    days = mjd - 51_544.5
    centuries = days / 36_525
    mean_s = np.polyval([-6.2e-6, 0.093104, 8_640_184.812866, 24_110.54841], centuries)
    node = np.radians(125.04 - 0.052954 * days)
    sun = np.radians(280.47 + 0.98565 * days)
    nutation_h = -0.000319 * np.sin(node) - 0.000024 * np.sin(2 * sun)
    equinoxes_h = nutation_h * np.cos(np.radians(23.4393 - 4e-7 * days))
    return float(2 * np.pi * ((mean_s / DAY_S + mjd % 1 + equinoxes_h / 24) % 1))


@dataclass(frozen=True)
class Observation:
    """One track of one field. Baselines run i < j, with uvw = station i - station j."""

    telescope: Telescope
    centre: Direction
    start_mjd: float
    length_s: float
    samples: int
    freq_hz: Array
    channel_hz: float
    max_baseline_m: float | None = None
    nights: float = 1.0  # how often the track is repeated, which lowers the noise
    smearing: bool = False  # whether fringes are averaged over each channel's width
    nodes: int | None = None  # so many weighted times stand for the samples, by Gauss's rule

    def at_band_centre(self) -> Self:
        return replace(self, freq_hz=self.freq_hz.mean(keepdims=True))

    @property
    def sample_s(self) -> float:
        return self.length_s / self.samples

    @property
    def inner_radius(self) -> float:
        """Of the beam's first null in the lowest channel."""
        return first_null(self.freq_hz[0], 2 * np.hypot(*self.telescope.antennas.T).max())

    def condensed(self) -> Self:
        """With the fewest times that give the same image within the beam's first null.

        An image sums fringes over the samples. Gauss's rule needs a node for every two radians
        that the fastest turns by in half the track, which is that between opposite edges.
        """
        waves = self.longest_m * self.freq_hz[-1] / LIGHT_SPEED * np.sin(self.inner_radius)
        nodes = math.ceil(2 * np.pi * waves * np.pi * self.length_s / DAY_S) + SPARE_NODES
        return replace(self, nodes=nodes if nodes < self.samples else None)

    @cached_property
    def _rule(self) -> tuple[Array, Array]:
        if self.nodes:
            return gauss_rule(self.samples, self.nodes)
        return np.arange(self.samples), np.ones(self.samples)

    @property
    def times_mjd(self) -> Array:
        return self.start_mjd + (self._rule[0] + 0.5) * self.sample_s / DAY_S

    @property
    def weights(self) -> Array:
        """How many samples each time stands for."""
        return self._rule[1]

    @cached_property
    def baselines(self) -> tuple[Array, Array]:
        """The two stations of each baseline. The cut is in metres, so it is achromatic."""
        stations = self.telescope.stations
        first, second = np.triu_indices(len(stations), 1)
        length = np.linalg.norm(stations[first] - stations[second], axis=1)
        kept = length <= (self.max_baseline_m or np.inf)
        if not kept.any():
            raise InputError("No baselines are left: raise core_radius_m or max_baseline_m.")
        return first[kept], second[kept]

    @property
    def longest_m(self) -> float:
        return float(np.linalg.norm(self.uvw(self.start_mjd), axis=1).max())

    def _sky_axes(self, mjd: float) -> Array:
        """The l, m and n directions along the Earth-fixed axes."""
        return local_axes(self.centre[0] - sidereal_angle(mjd), self.centre[1])

    def station_uvw(self, mjd: float) -> Array:
        return self.telescope.offsets_ecef @ self._sky_axes(mjd).T

    def uvw(self, mjd: float) -> Array:
        """Baselines [baseline, 3] in metres."""
        stations, (first, second) = self.station_uvw(mjd), self.baselines
        return stations[first] - stations[second]

    def to_horizon(self, lmn: Array, mjd: float) -> Array:
        """East, north and up cosines of directions."""
        return lmn @ (self._sky_axes(mjd) @ local_axes(*self.telescope.first_station).T)
