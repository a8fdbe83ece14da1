"""An observation's times, channels and baselines, in OSKAR's conventions."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from dawnsift.coordinates import Direction, local_axes
from dawnsift.errors import InputError
from dawnsift.interpolation import gauss_rule
from dawnsift.telescope.array import Telescope, first_null
from dawnsift.units import DAY_S, LIGHT_SPEED, Array, Settings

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


def channels(band: Settings) -> Array:
    """Centres of the channels of the `band` settings, in Hz."""
    return np.round((band["start_mhz"] + band["channel_mhz"] * np.arange(band["channels"])) * 1e6)


def phase_centre(field: Settings) -> Direction:
    """The direction that the `field` settings name."""
    return float(np.radians(field["ra_deg"])), float(np.radians(field["dec_deg"]))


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

    @classmethod
    def track(cls, setup: Settings) -> Self:
        """The main observation, centred on the field's transit.

        `setup` holds the `telescope`, `field`, `band` and `observation` settings.
        """
        settings, centre = setup["observation"], phase_centre(setup["field"])
        telescope = Telescope.of(setup["telescope"]).core(settings["core_radius_m"])
        day = settings["date_mjd"]
        to_go = (centre[0] - telescope.longitude - sidereal_angle(day)) % (2 * np.pi)
        transit = day + to_go / (2 * np.pi * SIDEREAL_PER_SOLAR)
        hours = settings["track_hours"]
        track = cls(
            telescope,
            centre,
            start_mjd=round(transit - hours / 48, 8),
            length_s=hours * 3600.0,
            samples=settings["time_samples"],
            freq_hz=channels(setup["band"]),
            channel_hz=setup["band"]["channel_mhz"] * 1e6,
            max_baseline_m=settings["max_baseline_m"],
            nights=settings["total_hours"] / hours,
            smearing=settings["bandwidth_smearing"],
        )
        return track.condensed() if settings["condensed"] else track

    @classmethod
    def snapshot(cls, setup: Settings) -> Self:
        """The track's central moment with every station, in a few wide channels.

        `setup` holds the `snapshot` settings as well as those of `track`.
        """
        track, settings = cls.track(setup), setup["snapshot"]
        width = len(track.freq_hz) * track.channel_hz / settings["subbands"]
        low = track.freq_hz[0] - track.channel_hz / 2
        return replace(
            track,
            telescope=Telescope.of(setup["telescope"]),
            start_mjd=track.start_mjd + (track.length_s - settings["seconds"]) / 2 / DAY_S,
            length_s=settings["seconds"],
            samples=1,
            nodes=None,
            freq_hz=low + width * (np.arange(settings["subbands"]) + 0.5),
            channel_hz=width,
            max_baseline_m=settings["max_baseline_m"],
            smearing=False,  # the wide channels stand for narrow ones that are gridded together
        )

    @classmethod
    def part(cls, setup: Settings) -> Self:
        """The snapshot if `setup` has its settings, or the track's `channels`: [start, stop)."""
        if "snapshot" in setup:
            return cls.snapshot(setup)
        track = cls.track(setup)
        return replace(track, freq_hz=track.freq_hz[slice(*setup["channels"])])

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
