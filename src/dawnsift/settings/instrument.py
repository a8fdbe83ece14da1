"""The settings of the simulated telescope, and of what it observes when."""

import math
from typing import Annotated, Literal

import numpy as np

from dawnsift.core.coordinates import Direction
from dawnsift.core.units import Array
from dawnsift.settings.declare import (
    Allowed,
    Count,
    Group,
    Positive,
    Text,
    TwoOrMore,
    group,
    setting,
)


@group
class FieldSettings(Group):
    """The phase centre."""

    ra_deg: Annotated[float, Allowed(ge=0, le=360)] = setting(
        0, "Its right ascension, in J2000.", "deg"
    )
    dec_deg: Annotated[float, Allowed(ge=-90, le=90)] = setting(
        -30, "Its declination, in J2000.", "deg"
    )

    @property
    def centre(self) -> Direction:
        """The right ascension and the declination, in radians."""
        return math.radians(self.ra_deg), math.radians(self.dec_deg)


@group
class BandSettings(Group):
    """The simulated channels. They lie within 50 to 350 MHz, which the sensitivity table covers."""

    start_mhz: Positive = setting(122, "The centre of the first channel.", "MHz")
    channel_mhz: Positive = setting(0.1, "The width and the spacing of the channels.", "MHz")
    channels: Annotated[int, Allowed(ge=8, le=1024)] = setting(121, "The number of channels.")

    @property
    def freq_hz(self) -> Array:
        """The centre of each channel, in whole hertz."""
        return np.round((self.start_mhz + self.channel_mhz * np.arange(self.channels)) * 1e6)


@group
class TelescopeSettings(Group):
    """The simulated telescope."""

    layout: Text = setting(
        "SKA1",
        "A layout that tools21cm ships: SKA1 or AA4, with 512 stations, or AAstar. Or your own OSKAR "
        "telescope folder, which also sets the site, the antennas and the stations' diameter.",
    )
    antennas: TwoOrMore = setting(256, "The antennas of each station, which lie on a Vogel spiral.")
    station_diameter_m: Positive = setting(
        38, "A station's diameter. It sets the beam, and so the radius of the inner sky.", "m"
    )
    element: Literal["dipole", "isotropic"] = setting("dipole", "The pattern of each antenna.")
    sefd_jy: Positive | None = setting(
        None,
        "One station's system-equivalent flux density. null takes SKA-Low's at each frequency.",
        "Jy",
    )


@group
class ObservationSettings(Group):
    """One track, which is centred on the field's transit."""

    date_mjd: Annotated[float, Allowed(ge=40000, le=90000)] = setting(
        59478, "The day of the track.", "MJD"
    )
    track_hours: Annotated[float, Allowed(gt=0, le=24)] = setting(
        4, "The length of the track.", "h"
    )
    total_hours: Positive = setting(
        1000, "The time spent over all nights, which sets the thermal noise.", "h"
    )
    time_samples: Count = setting(
        8, "The samples of the track. Each has a beam of its own.", full_setting="1440"
    )
    core_radius_m: Positive | None = setting(
        500, "Only stations this near the centre are used. null uses all.", "m", "all stations"
    )
    max_baseline_m: Positive | None = setting(
        750, "The longest baseline that is used. null uses all.", "m", "all baselines"
    )
    condensed: bool = setting(
        False,
        "Store a few weighted times that give the same images as all the samples do: see "
        "docs/performance.md.",
    )
    bandwidth_smearing: bool = setting(
        False, "Average the fringes of catalogue sources over the width of each channel."
    )


@group
class SnapshotSettings(Group):
    """The central moment of the track, with every station. Sources are found in its image."""

    seconds: Positive = setting(10, "The length of the snapshot.", "s")
    subbands: Annotated[int, Allowed(ge=3)] = setting(
        4, "The parts that the band is split into, which give the sources' spectral indices."
    )
    max_baseline_m: Positive | None = setting(
        6000, "The longest baseline that is used. null uses all.", "m", "all baselines"
    )


@group
class TrackSetup:
    """The four groups of settings that together describe the track."""

    telescope: TelescopeSettings
    field: FieldSettings
    band: BandSettings
    observation: ObservationSettings
