"""Where the stations and their antennas stand."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dawnsift.core.coordinates import local_axes
from dawnsift.core.units import LIGHT_SPEED, Array

WGS84_RADIUS_M = 6_378_137.0
WGS84_FLATTENING = 1 / 298.257223563


def first_null(freq_hz: float, diameter_m: float) -> float:
    """The angle in radians from the centre of a station's beam to about its first null.

    This is the radius of the inner sky.
    """
    return float(np.arcsin(min(1.0, 1.12 * LIGHT_SPEED / freq_hz / diameter_m)))


@dataclass(frozen=True)
class Telescope:
    """An array of identical, flat stations, at a site on the WGS84 ellipsoid.

    Attributes
    ----------
    longitude, latitude : float
        Of the site, in radians.
    stations : array [station, 3]
        East, north and up from the site, in metres.
    antennas : array [antenna, 2]
        East and north from their station's centre, in metres.
    """

    longitude: float
    latitude: float
    stations: Array  # [station, 3] in metres
    antennas: Array  # [antenna, 2] in metres, from their station's centre
    element: str  # "dipole" or "isotropic"
    sefd_jy: float | None = None  # of a station, if not SKA-Low's

    def core(self, radius_m: float | None) -> Self:
        """The telescope with only the stations within `radius_m` of the site. None keeps all."""
        near = np.hypot(*self.stations[:, :2].T) <= (radius_m or np.inf)
        return replace(self, stations=self.stations[near])

    @property
    def offsets_ecef(self) -> Array:
        """The stations' offsets [station, 3] from the site in metres, along Earth-fixed axes."""
        return self.stations @ local_axes(self.longitude, self.latitude)

    @property
    def site_ecef(self) -> Array:
        """The site's Earth-centred, Earth-fixed position (x, y, z), in metres."""
        squash = (1 - WGS84_FLATTENING) ** 2
        up = local_axes(self.longitude, self.latitude)[2]
        return WGS84_RADIUS_M * up * [1, 1, squash] / np.sqrt(1 - (1 - squash) * up[2] ** 2)

    @property
    def first_station(self) -> tuple[float, float]:
        """The geodetic longitude and latitude of station 0, in radians.

        The beam of this station is used for all of them.
        """
        x, y, z = self.site_ecef + self.offsets_ecef[0]
        polar, equatorial = WGS84_RADIUS_M * (1 - WGS84_FLATTENING), WGS84_RADIUS_M
        focus = equatorial**2 - polar**2
        reduced = np.arctan2(z * equatorial, np.hypot(x, y) * polar)  # Bowring's formula
        latitude = np.arctan2(
            z + focus / polar * np.sin(reduced) ** 3,
            np.hypot(x, y) - focus / equatorial * np.cos(reduced) ** 3,
        )
        return float(np.arctan2(y, x)), float(latitude)
