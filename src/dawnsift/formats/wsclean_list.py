"""WSClean's source list, whose first line names its columns and may give them defaults."""

import re
from pathlib import Path

import numpy as np

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.units import ARCSEC
from dawnsift.errors import InputError
from dawnsift.formats.text_table import read_lines

HEADER = re.compile(r"\s*format\s*=(.*)|\s*#\s*\((.*)\)\s*=\s*format\s*", re.I)
COMMA = re.compile(r",(?![^\[]*\])")  # but not within a spectrum's brackets
SHAPE = ("majoraxis", "minoraxis", "orientation")
SPECTRUM = ("i", "spectralindex", "logarithmicsi", "referencefrequency")
POLARISED = ("q", "u", "v", "rotationmeasure", "polarizationangle", "polarizedfraction")
KNOWN = {
    "name",
    "type",
    "patch",
    "ra",
    "dec",
    "orientationisabsolute",
    *SHAPE,
    *SPECTRUM,
    *POLARISED,
}


def _angle(text: str, hours: bool) -> float:
    """In degrees. Right ascensions are hh:mm:ss.s, and declinations dd.mm.ss.s."""
    if text.endswith("deg"):
        return float(text.removesuffix("deg"))
    parts = text.split(":") if hours else text.split(".", 2)
    if len(parts) != 3:
        raise ValueError(f"{text!r} is not {'hh:mm:ss.s' if hours else 'dd.mm.ss.s'}")
    size = sum(abs(float(part)) / 60**n for n, part in enumerate(parts)) * (15 if hours else 1)
    return -size if text.startswith("-") else size


def _source(cells: dict[str, str]) -> tuple[list[float], list[float]]:
    if cells["type"] not in ("point", "gaussian"):
        raise ValueError("it is not a POINT or GAUSSIAN row")
    terms = [float(t) for t in cells.get("spectralindex", "").strip("[]").split(",") if t.strip()]
    reference_hz = float(cells["referencefrequency"]) if any(terms) else 1e8
    if cells.get("logarithmicsi", "true") not in ("true", "false"):
        raise ValueError("LogarithmicSI is neither true nor false")
    row = [_angle(cells["ra"], True), _angle(cells["dec"], False), float(cells["i"]), reference_hz]
    row.append(cells.get("logarithmicsi") != "false")
    row += [float(cells.get(key, 0)) * (cells["type"] == "gaussian") for key in SHAPE]
    if not (np.isfinite(row + terms).all() and abs(row[1]) <= 90 and reference_hz > 0):
        raise ValueError("a number is out of range")
    return row, terms


def is_source_list(path: str | Path) -> bool:
    """Whether a text file has the Format line of a WSClean source list."""
    return any(map(HEADER.fullmatch, read_lines(path)))


def read_source_list(path: str | Path) -> Catalogue:
    """Read the Stokes I point and Gaussian sources of a WSClean source list."""
    columns: dict[str, str] = {}
    rows, terms = [], []
    for number, line in enumerate(map(str.lower, read_lines(path)), 1):
        if header := HEADER.fullmatch(line):
            named = (cell.partition("=") for cell in COMMA.split(header[1] or header[2]))
            columns = {name.strip(): default.strip(" '\"") for name, _, default in named}
            for name in sorted(set(columns) - KNOWN - {""}):
                raise InputError(
                    f"{path}, line {number}: {name!r} is not a column of a source list."
                )
            continue
        if not columns or not line.strip(", \t") or line.lstrip().startswith("#"):
            continue
        written = [cell.strip(' \t"') for cell in COMMA.split(line)]
        given = {name: cell for name, cell in zip(columns, written, strict=False) if cell}
        if "patch" in given and "type" not in given:  # the row of a group of sources
            continue
        try:
            if any(written[len(columns) :]):
                raise ValueError(f"it has more than the {len(columns)} fields of its Format")
            row, spectrum = _source({name: cell for name, cell in columns.items() if cell} | given)
        except KeyError as error:
            raise InputError(f"{path}, line {number}: the column {error} is missing.") from None
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}.") from None
        rows.append(row)
        terms.append(spectrum)
    width = max([1, *map(len, terms)])
    table = np.reshape(rows, (-1, 8))
    return Catalogue(
        np.radians(table[:, 0]),
        np.radians(table[:, 1]),
        table[:, 2],
        table[:, 3],
        np.reshape([each + [0.0] * (width - len(each)) for each in terms], (-1, width)),
        table[:, 4].astype(bool),
        table[:, 5:] * [ARCSEC, ARCSEC, np.pi / 180],
    )
