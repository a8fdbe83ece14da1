"""The layouts of SKA-Low, and the telescope that a run's settings describe."""

from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

import numpy as np

from dawnsift.core.array import Telescope
from dawnsift.core.units import Array
from dawnsift.errors import ProgramError
from dawnsift.formats.oskar_inputs import read_telescope
from dawnsift.settings.instrument import TelescopeSettings

LAYOUT_FILES = {
    "SKA1": "skalow1_layout.txt",
    "AA4": "skalow_AA4_layout.txt",
    "AAstar": "skalow_AAstar_layout.txt",
}


def tools21cm_table(name: str) -> Array:
    """Read a data table that tools21cm ships, without importing that package, which is slow."""
    try:
        path = distribution("tools21cm").locate_file(f"tools21cm/input_data/{name}")
    except PackageNotFoundError:
        raise ProgramError(
            "Simulating SKA-Low needs the whole environment: see docs/install.md. For your own "
            "data, set data.cube, data.images or data.visibilities."
        ) from None
    return np.loadtxt(Path(str(path)))


def vogel_spiral(count: int, diameter_m: float) -> Array:
    """East and north positions [antenna, 2], in metres, of antennas that fill a disc evenly."""
    index = np.arange(count)
    radius = diameter_m / 2 * np.sqrt((index + 0.5) / (count - 0.5))
    angle = index * np.pi * (3 - np.sqrt(5))
    return radius[:, None] * np.c_[np.cos(angle), np.sin(angle)]


def build_telescope(settings: TelescopeSettings) -> Telescope:
    """Build the telescope that the settings name: an SKA-Low layout, or a user's OSKAR folder."""
    common = settings.element, settings.sefd_jy
    if settings.layout not in LAYOUT_FILES:
        return Telescope(*read_telescope(settings.layout), *common)
    longitude, latitude, _ = np.radians(tools21cm_table("central_geographic_position.txt"))
    antennas = vogel_spiral(settings.antennas, settings.station_diameter_m)
    stations = tools21cm_table(LAYOUT_FILES[settings.layout])
    return Telescope(longitude, latitude, stations, antennas, *common)
