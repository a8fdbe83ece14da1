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
    """One track of one field: its telescope, times and channels.

    Baselines run over the stations i < j, with uvw = station i - station j.

    Attributes
    ----------
    centre : (float, float)
        The right ascension and declination of the phase centre, in radians.
    samples : int
        The number of equal integrations that the track is divided into.
    freq_hz : array [channel]
        Ascending.
    channel_hz : float
        The width of a channel.
    nodes : int or None
        If set, only this many weighted times are simulated. See `condensed`.
    """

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
        """The same observation with one channel, at the mean of its frequencies."""
        return replace(self, freq_hz=self.freq_hz.mean(keepdims=True))

    @property
    def sample_s(self) -> float:
        """The length of one integration."""
        return self.length_s / self.samples

    @property
    def inner_radius(self) -> float:
        """The radius of the station beam's first null in the lowest channel, in radians."""
        return first_null(self.freq_hz[0], 2 * np.hypot(*self.telescope.antennas.T).max())

    def condensed(self) -> Self:
        """The observation with the fewest times that give the same image within the first null.

        An image is a sum of fringes over the time samples, and Gaussian quadrature gives that sum
        from fewer, weighted times. The fastest fringe is that between opposite edges of the beam.
        One time is needed for every two radians that it turns by in half the track.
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
        """The times [time] to simulate: each sample's middle, or else the quadrature nodes."""
        return self.start_mjd + (self._rule[0] + 0.5) * self.sample_s / DAY_S

    @property
    def weights(self) -> Array:
        """The number of samples [time] that each of `times_mjd` represents."""
        return self._rule[1]

    @cached_property
    def baselines(self) -> tuple[Array, Array]:
        """The indices of the first and of the second station of each baseline, each as [baseline].

        The cut at `max_baseline_m` is in metres, so every channel has the same baselines.
        """
        stations = self.telescope.stations
        first, second = np.triu_indices(len(stations), 1)
        length = np.linalg.norm(stations[first] - stations[second], axis=1)
        kept = length <= (self.max_baseline_m or np.inf)
        if not kept.any():
            raise InputError("No baselines are left: raise core_radius_m or max_baseline_m.")
        return first[kept], second[kept]

    @property
    def longest_m(self) -> float:
        """The length of the longest baseline that is kept."""
        return float(np.linalg.norm(self.uvw(self.start_mjd), axis=1).max())

    def _sky_axes(self, mjd: float) -> Array:
        """The l, m and n directions along the Earth-fixed axes."""
        return local_axes(self.centre[0] - sidereal_angle(mjd), self.centre[1])

    def station_uvw(self, mjd: float) -> Array:
        """The stations' u, v and w [station, 3] from the site, in metres, at one time."""
        return self.telescope.offsets_ecef @ self._sky_axes(mjd).T

    def uvw(self, mjd: float) -> Array:
        """The baselines' u, v and w [baseline, 3] in metres, at one time."""
        stations, (first, second) = self.station_uvw(mjd), self.baselines
        return stations[first] - stations[second]

    def to_horizon(self, lmn: Array, mjd: float) -> Array:
        """Turn direction cosines `lmn` [..., 3] into (east, north, up) ones at station 0."""
        return lmn @ (self._sky_axes(mjd) @ local_axes(*self.telescope.first_station).T)
