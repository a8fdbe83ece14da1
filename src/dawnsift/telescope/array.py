"""Where the stations and their antennas stand."""

from dataclasses import dataclass, replace
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Self

import numpy as np

from dawnsift.coordinates import local_axes
from dawnsift.errors import ProgramError
from dawnsift.formats.oskar_inputs import read_telescope
from dawnsift.units import LIGHT_SPEED, Array, Settings

WGS84_RADIUS_M = 6_378_137.0
WGS84_FLATTENING = 1 / 298.257223563
LAYOUT_FILES = {
    "SKA1": "skalow1_layout.txt",
    "AA4": "skalow_AA4_layout.txt",
    "AAstar": "skalow_AAstar_layout.txt",
}


def tools21cm_table(name: str) -> Array:
    """A table that tools21cm ships, read without the seconds that importing it takes."""
    try:
        path = distribution("tools21cm").locate_file(f"tools21cm/input_data/{name}")
    except PackageNotFoundError:
        raise ProgramError(
            "Simulating SKA-Low needs the whole environment: see docs/install.md. For your own "
            "data, set data.cube, data.images or data.visibilities."
        ) from None
    return np.loadtxt(Path(str(path)))


def vogel_spiral(count: int, diameter_m: float) -> Array:
    """East and north [antenna, 2] of antennas that fill a disc evenly."""
    index = np.arange(count)
    radius = diameter_m / 2 * np.sqrt((index + 0.5) / (count - 0.5))
    angle = index * np.pi * (3 - np.sqrt(5))
    return radius[:, None] * np.c_[np.cos(angle), np.sin(angle)]


def first_null(freq_hz: float, diameter_m: float) -> float:
    """The radius of the inner sky: about the first null of a station's beam."""
    return float(np.arcsin(min(1.0, 1.12 * LIGHT_SPEED / freq_hz / diameter_m)))


@dataclass(frozen=True)
class Telescope:
    """Identical, flat stations, east, north and up from a site on the WGS84 ellipsoid."""

    longitude: float
    latitude: float
    stations: Array  # [station, 3] in metres
    antennas: Array  # [antenna, 2] in metres, from their station's centre
    element: str  # "dipole" or "isotropic"
    sefd_jy: float | None = None  # of a station, if not SKA-Low's

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """From the `telescope` settings: SKA-Low, or what a user's OSKAR folder describes."""
        common = settings["element"], settings["sefd_jy"]
        if settings["layout"] not in LAYOUT_FILES:
            return cls(*read_telescope(settings["layout"]), *common)
        longitude, latitude, _ = np.radians(tools21cm_table("central_geographic_position.txt"))
        antennas = vogel_spiral(settings["antennas"], settings["station_diameter_m"])
        stations = tools21cm_table(LAYOUT_FILES[settings["layout"]])
        return cls(longitude, latitude, stations, antennas, *common)

    def core(self, radius_m: float | None) -> Self:
        """The stations within a distance of the site; all of them for None."""
        near = np.hypot(*self.stations[:, :2].T) <= (radius_m or np.inf)
        return replace(self, stations=self.stations[near])

    @property
    def offsets_ecef(self) -> Array:
        """Stations [station, 3] from the site, along the Earth-fixed axes."""
        return self.stations @ local_axes(self.longitude, self.latitude)

    @property
    def site_ecef(self) -> Array:
        squash = (1 - WGS84_FLATTENING) ** 2
        up = local_axes(self.longitude, self.latitude)[2]
        return WGS84_RADIUS_M * up * [1, 1, squash] / np.sqrt(1 - (1 - squash) * up[2] ** 2)

    @property
    def first_station(self) -> tuple[float, float]:
        """Geodetic longitude and latitude of station 0, whose beam stands for them all."""
        x, y, z = self.site_ecef + self.offsets_ecef[0]
        polar, equatorial = WGS84_RADIUS_M * (1 - WGS84_FLATTENING), WGS84_RADIUS_M
        focus = equatorial**2 - polar**2
        reduced = np.arctan2(z * equatorial, np.hypot(x, y) * polar)  # Bowring's formula
        latitude = np.arctan2(
            z + focus / polar * np.sin(reduced) ** 3,
            np.hypot(x, y) - focus / equatorial * np.cos(reduced) ** 3,
        )
        return float(np.arctan2(y, x)), float(latitude)
