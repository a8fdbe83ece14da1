"""dawnsift's own catalogue: a FITS table with a column a field of `Catalogue`."""

from dataclasses import asdict, fields
from pathlib import Path

import numpy as np
from astropy.table import Table

from dawnsift.core.catalogue import Catalogue
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic

UNITS = {"ra": "rad", "dec": "rad", "shape": "rad", "flux_jy": "Jy", "reference_hz": "Hz"}


def write_catalogue(path: str | Path, catalogue: Catalogue) -> None:
    """Write a catalogue as a FITS table, with its angles in radians."""
    table = Table(asdict(catalogue), units=UNITS, meta={"FORMAT": versions.stamp("catalogue")})
    with atomic(path) as partial:
        table.write(partial, format="fits")


def read_catalogue(path: str | Path) -> Catalogue:
    """Read a catalogue that `write_catalogue` wrote."""
    table = Table.read(path, format="fits")
    versions.require("catalogue", table.meta.get("FORMAT"), path)
    columns = {
        field.name: np.array(table[field.name], bool if field.name == "logarithmic" else float)
        for field in fields(Catalogue)
    }
    if columns["terms"].ndim == 1:  # FITS drops an axis of length one
        columns["terms"] = columns["terms"][:, None]
    return Catalogue(**columns)
