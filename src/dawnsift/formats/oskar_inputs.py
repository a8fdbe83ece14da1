"""Reading a user's OSKAR telescope folder and sky model."""

from pathlib import Path

import numpy as np

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.coordinates import local_axes
from dawnsift.core.units import ARCSEC, Array
from dawnsift.errors import InputError
from dawnsift.formats.text_table import read_lines

LAYOUTS = ("layout.txt", "layout_ecef.txt", "layout_wgs84.txt")
MOST_STATIONS, MOST_ANTENNAS = 2048, 16384
SKY_COLUMNS = 12
WGS84 = 1  # ERFA's number for it


def _rows(path: Path, fewest: int, most: int) -> list[list[float]]:
    """Numbers between commas or spaces, but not both, which may be decimal commas."""
    rows = []
    for number, line in enumerate(read_lines(path), 1):
        if not (text := line.partition("#")[0].strip(", \t")):
            continue
        try:
            row = [float(cell) for cell in text.split("," if "," in text else None)]
        except ValueError:
            row = []
        if not (fewest <= len(row) <= most and np.isfinite(row).all()):
            raise InputError(
                f"{path}, line {number}: OSKAR's form is {fewest} to {most} numbers, with decimal "
                f"points, between commas or spaces. This is {text[:60]!r}."
            )
        rows.append(row)
    if not rows:
        raise InputError(f"{path} holds no numbers.")
    return rows


def _positions(path: Path) -> Array:
    """[row, 3]. Any further columns are errors in the positions, which are not simulated."""
    return np.array([[*row, 0.0][:3] for row in _rows(path, 2, 6)])


def _earth_fixed(geodetic: Array) -> Array:
    from erfa import gd2gc

    return np.asarray(gd2gc(WGS84, *np.radians(geodetic[:, :2].T), geodetic[:, 2]))


def _antennas(parent: Path) -> Array:
    """East and north of the antennas in a folder's first station, and in that one's first tile."""
    first = min((path.parent for path in parent.glob("*/layout.txt")), default=None)
    if first is None:
        return np.zeros((1, 2))
    return (_positions(first / "layout.txt")[:, None, :2] + _antennas(first)).reshape(-1, 2)


def read_telescope(path: str | Path) -> tuple[float, float, Array, Array]:
    """Read an OSKAR telescope folder. The first station's antennas are used for every station.

    Returns
    -------
    longitude, latitude : float
        Of the site, in radians.
    stations : array [station, 3]
        East, north and up from the site, in metres.
    antennas : array [antenna, 2]
        East and north from their station's centre, in metres.
    """
    folder = Path(path).expanduser()
    layouts = [name for name in LAYOUTS if (folder / name).is_file()]
    if len(layouts) != 1 or not (folder / "position.txt").is_file():
        raise InputError(
            f"telescope.layout: {path} is not SKA1, AA4, AAstar or an OSKAR telescope folder, "
            f"which has position.txt and one of {', '.join(LAYOUTS)}."
        )
    site = _positions(folder / "position.txt")[:1]
    stations, antennas = _positions(folder / layouts[0]), _antennas(folder)
    if abs(site[0, 1]) > 90:
        raise InputError(
            f"{folder / 'position.txt'} must give longitude, then latitude, in degrees."
        )
    if not (2 <= len(stations) <= MOST_STATIONS and 2 <= len(antennas) <= MOST_ANTENNAS):
        raise InputError(
            f"{path} has {len(stations)} stations of {len(antennas)} antennas. It needs 2 to "
            f"{MOST_STATIONS} stations, and a station's folder with 2 to {MOST_ANTENNAS} in layout.txt."
        )
    longitude, latitude = map(float, np.radians(site[0, :2]))
    if layouts[0] != "layout.txt":
        fixed = _earth_fixed(stations) if "wgs84" in layouts[0] else stations
        stations = (fixed - _earth_fixed(site)) @ local_axes(longitude, latitude).T
    return longitude, latitude, stations, antennas


def read_sky_model(path: str | Path) -> Catalogue:
    """Read Stokes I from a sky model in OSKAR's fixed columns.

    A source with no reference frequency gets a flat spectrum.
    """
    rows = _rows(Path(path), 3, SKY_COLUMNS)
    for number, row in enumerate(rows, 1):
        if len(row) == 10 or abs(row[1]) > 90 or min(row[6:7], default=0) < 0:
            raise InputError(f"{path}: source {number} is not in OSKAR's columns: {row}.")
        if len(row) == 11:  # the older form, with no rotation measure
            row.insert(8, 0.0)
    table = np.array([row + [0.0] * (SKY_COLUMNS - len(row)) for row in rows])
    ra, dec, flux, _, _, _, reference_hz, index, _ = table[:, :9].T
    shape = table[:, 9:] * [ARCSEC, ARCSEC, np.pi / 180]
    flat = reference_hz == 0
    return Catalogue.power_laws(
        np.radians(ra),
        np.radians(dec),
        flux,
        np.where(flat, 1e8, reference_hz),
        index * ~flat,
        shape,
    )
