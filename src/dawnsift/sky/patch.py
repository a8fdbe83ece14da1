"""The inner sky: the patch that holds the diffuse emission and the 21-cm signal."""

import math

from dawnsift.core.array import first_null
from dawnsift.core.image import Grid
from dawnsift.core.units import ARCSEC
from dawnsift.settings.instrument import BandSettings, FieldSettings, TelescopeSettings


def inner_radius(band: BandSettings, telescope: TelescopeSettings) -> float:
    """The beam's first null at the lowest frequency, in radians."""
    return first_null(band.start_mhz * 1e6, telescope.station_diameter_m)


def sky_grid(field: FieldSettings, radius: float, pixel_arcsec: float) -> Grid:
    """The smallest grid that holds an inner sky of this `radius`, in radians.

    Its side is a multiple of 32 pixels.
    """
    pixel = pixel_arcsec * ARCSEC
    size = 32 * math.ceil((2 * math.sin(radius) / pixel + 2) / 32)
    return Grid(size, pixel, field.centre)
