"""A user's catalogue: text, FITS, VOTable, GLEAM's own file, or OSKAR's or WSClean's list."""

import logging
import re
from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np
from astropy.table import Table

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.formats.gleam import read_gleam_columns
from dawnsift.formats.oskar_inputs import read_sky_model
from dawnsift.formats.text_table import normalised, read_table
from dawnsift.formats.wsclean_list import is_source_list, read_source_list

logger = logging.getLogger(__name__)

# Patterns for each column's normalised name, the preferred first. A flux's holds its MHz.
PATTERNS = {
    "ra": [r"(gleam_)?(ra_deg|raj2000|ra)"],
    "dec": [r"(gleam_)?(dec_deg|dej2000|decj2000|dec)"],
    "flux": [
        r"flux_([\d.]+)_?mhz_jy",
        r"(?:fintfit|int_flux_fit_)(\d+)",
        r"(?:fint|int_flux_)(\d+)",
    ],
    "index": [r"(gleam_)?(spectral_index|alpha)"],
}
WANTED = "the columns ra_deg, dec_deg, flux_<frequency>mhz_jy and spectral_index, or GLEAM's"
TABLE_FORMATS = {".fits": "fits", ".fit": "fits", ".vot": "votable", ".xml": "votable"}


def _find(role: str, names: Collection[str]) -> re.Match[str] | None:
    matches = (re.fullmatch(pattern, name) for pattern in PATTERNS[role] for name in names)
    return next(filter(None, matches), None)


def _complete(names: Collection[str]) -> bool:
    return all(_find(role, names) for role in PATTERNS)


def _binary_columns(path: str | Path, kind: str) -> tuple[Collection[str], Callable[[str], Array]]:
    try:
        table = Table.read(path, format=kind)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} cannot be read as a {kind} table: {error}") from None
    columns = {normalised(name): table[name] for name in table.colnames}

    def numbers(name: str) -> Array:
        column, factor = columns[name], 1.0
        for unit in ("deg", "Jy"):
            if column.unit is not None and column.unit.is_equivalent(unit):
                factor = column.unit.to(unit)
        if column.dtype.kind not in "fiu":
            raise InputError(f"{path}: the column {name} holds text, not numbers.")
        return np.ma.filled(np.ma.asarray(column.data, dtype=float), np.nan) * factor

    return columns, numbers


def to_catalogue(
    names: Collection[str], numbers: Callable[[str], Array], path: str | Path
) -> Catalogue:
    """Make a catalogue of power-law sources from a table's named columns.

    As in the paper, a source with no flux or no spectral index is left out.

    Parameters
    ----------
    names : collection of str
        The columns' normalised names, which are matched against `PATTERNS`.
    numbers : callable
        Given a name, it returns that column [source]. Positions are in degrees, and fluxes in Jy.
    path : str or Path
        The file, for messages.
    """
    found = {role: match for role in PATTERNS if (match := _find(role, names))}
    if len(found) < len(PATTERNS):
        raise InputError(
            f"{path} lacks a column for {min(set(PATTERNS) - set(found))}. It needs {WANTED}."
        )
    ra, dec, flux, index = (numbers(match[0]) for match in found.values())
    for row in np.flatnonzero(~((np.abs(ra) <= 360) & (np.abs(dec) <= 90))):
        raise InputError(
            f"{path}: source {row + 1}'s position in degrees is blank or out of range."
        )
    known = np.isfinite(flux + index)
    if not known.any():
        raise InputError(f"{path} has no source with both a flux and a spectral index.")
    logger.info(
        f"{path}: {known.sum()} sources, and {(~known).sum()} left out for lack of a spectrum"
    )
    reference_hz = 1e6 * float(found["flux"][1])
    return Catalogue.power_laws(np.radians(ra), np.radians(dec), flux, reference_hz, index)[known]


def read_survey(path: str | Path) -> Catalogue:
    """Read a user's source catalogue, choosing the format by the file's name and contents."""
    name = Path(path).name.lower().removesuffix(".gz")
    if name.endswith(".catalogue.fits"):
        return read_catalogue(path)
    if kind := TABLE_FORMATS.get(Path(name).suffix):
        return to_catalogue(*_binary_columns(path, kind), path)
    if name.startswith("gleamegc") and name.endswith(".dat"):
        columns = read_gleam_columns(path)
        return to_catalogue(columns, columns.__getitem__, path)
    if is_source_list(path):
        if not len(listed := read_source_list(path)):
            raise InputError(f"{path} has no source.")
        return listed
    if name.endswith(".osm"):
        return read_sky_model(path)
    table = read_table(path, _complete, WANTED)
    return to_catalogue(table.names, table.numbers, path)
