"""WSClean's source list."""

import re
from pathlib import Path

import numpy as np

from dawnsift.catalogue import Catalogue
from dawnsift.errors import InputError
from dawnsift.units import ARCSEC

# Name, Type, Ra, Dec, I, [SpectralIndex], LogarithmicSI, ReferenceFrequency, and the shape
_ROW = re.compile(
    r"[^,]*,\s*(?:POINT|GAUSSIAN)\s*,([^,]*),([^,]*),([^,]*),\s*\[(.*)\]\s*,(.*)", re.I
)


def _sexagesimal(text: str, separator: str) -> float:
    """Right ascensions are hh:mm:ss.s, and declinations dd.mm.ss.s."""
    whole, minutes, seconds = (abs(float(part)) for part in text.split(separator, 2))
    return (whole + minutes / 60 + seconds / 3600) * (-1 if text.strip().startswith("-") else 1)


def read_source_list(path: str | Path) -> Catalogue:
    header, *lines = Path(path).read_text(encoding="utf-8-sig").splitlines() or [""]
    default_hz = re.search(r"ReferenceFrequency\s*=\s*'([^']+)'", header)
    rows, terms = [], []
    for number, line in enumerate(lines, 2):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            if not (match := _ROW.fullmatch(line)):
                raise ValueError("it is not a POINT or GAUSSIAN row")
            ra, dec, flux, spectrum, rest = match.groups()
            logarithmic, hz, *shape = (cell.strip() for cell in (rest + ",,,,").split(",")[:5])
            position = 15 * _sexagesimal(ra, ":"), _sexagesimal(dec, ".")
            reference = float(hz or (default_hz[1] if default_hz else "no reference frequency"))
            form = logarithmic.lower() != "false"
            rows.append(
                [*position, float(flux), reference, form, *(float(cell or 0) for cell in shape)]
            )
            terms.append([float(term) for term in spectrum.split(",") if term.strip()])
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}.") from None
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
