"""The inner sky: the patch that holds the diffuse emission and the 21-cm signal."""

import math

from dawnsift.core.array import first_null
from dawnsift.core.image import Grid
from dawnsift.core.units import ARCSEC, Settings
from dawnsift.telescope.schedule import phase_centre


def inner_radius(setup: Settings) -> float:
    """The beam's first null at the lowest frequency, from the `band` and `telescope` settings."""
    return first_null(setup["band"]["start_mhz"] * 1e6, setup["telescope"]["station_diameter_m"])


def sky_grid(setup: Settings, pixel_arcsec: float) -> Grid:
    """The smallest grid that holds the inner sky, in steps of 32 pixels."""
    pixel = pixel_arcsec * ARCSEC
    size = 32 * math.ceil((2 * math.sin(inner_radius(setup)) / pixel + 2) / 32)
    return Grid(size, pixel, phase_centre(setup["field"]))
