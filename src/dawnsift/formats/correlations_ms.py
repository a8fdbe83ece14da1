"""A user's Measurement Set, with any spectral windows, fields and correlations."""

from pathlib import Path
from typing import Any

import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.correlations import (
    BLOCK_ROWS,
    SAMPLED_ROWS,
    Pointing,
    Rows,
    Window,
    choose_field,
)
from dawnsift.formats.faults import reading
from dawnsift.formats.measurement_set import open_table

KIND = "a Measurement Set"
NAMES = ("I", "Q", "U", "V", "RR", "RL", "LR", "LL", "XX", "XY", "YX", "YY")
CORRELATIONS = dict(enumerate(NAMES, 1))
NEEDED = ("UVW", "TIME", "ANTENNA1", "ANTENNA2", "FLAG", "FLAG_ROW", "DATA_DESC_ID", "FIELD_ID")


def _used(table: Any, column: str, count: int) -> list[int]:
    """Which of a subtable's `count` rows the main table refers to."""
    if count == 1:
        return [0]
    starts = range(0, table.nrows(), BLOCK_ROWS)
    return sorted(
        {int(n) for at in starts for n in np.unique(table.getcol(column, at, BLOCK_ROWS))}
    )


def _frame(fields: Any, row: int) -> str:
    known = fields.getcolkeywords("PHASE_DIR").get("MEASINFO", {})
    if "VarRefCol" not in known:
        return str(known.get("Ref", "J2000"))
    names = dict(zip(known["TabRefCodes"], known["TabRefTypes"], strict=True))
    return str(names[fields.getcell(known["VarRefCol"], row)])


class MeasurementSet:
    """A `VisibilityFile` that reads one field of a Measurement Set.

    Without a `column`, CORRECTED_DATA is read if it is there, as WSClean does, or else DATA.
    """

    def __init__(self, path: str | Path, column: str | None, field: str | int | None) -> None:
        self.path = path
        with reading(path, KIND), open_table(path) as table:
            self.rows: int = table.nrows()
            if not self.rows:
                raise InputError(f"{path} has no rows.")
            held = [name for name in table.colnames() if table.iscelldefined(name, 0)]
            self.column = column or ("CORRECTED_DATA" if "CORRECTED_DATA" in held else "DATA")
            self._weights = "WEIGHT_SPECTRUM" if "WEIGHT_SPECTRUM" in held else "WEIGHT"
            values = [n for n in held if "complex" in table.getcoldesc(n)["valueType"]]
            for name in (self.column, self._weights, *NEEDED):
                if name not in (values if name == self.column else held):
                    raise InputError(
                        f"{path} has no column {name}. Its data columns: {', '.join(values)}."
                    )
                table.getcell(name, self.rows - 1)  # fails if the table was cut short
            unit = table.getcolkeywords(self.column).get("QuantumUnits", "")
            self.unit = " ".join(np.atleast_1d(unit))
            self.pol_convention: str | None = table.getkeywords().get("pyuvdata_polconv")
            self.windows = self._windows(table)
            with open_table(path, "FIELD") as fields:
                used = _used(table, "FIELD_ID", fields.nrows())
                self._field = choose_field(
                    {n: fields.getcell("NAME", n) for n in used}, field, path
                )
                self._direction = fields.getcell("PHASE_DIR", self._field)[0]
                self._frame = _frame(fields, self._field)

    def _windows(self, table: Any) -> list[Window]:
        with (
            open_table(self.path, "DATA_DESCRIPTION") as described,
            open_table(self.path, "SPECTRAL_WINDOW") as windows,
            open_table(self.path, "POLARIZATION") as polarisations,
        ):
            return [
                Window(
                    number,
                    windows.getcell("CHAN_FREQ", described.getcell("SPECTRAL_WINDOW_ID", number)),
                    [
                        CORRELATIONS.get(code, str(code))
                        for code in polarisations.getcell(
                            "CORR_TYPE", described.getcell("POLARIZATION_ID", number)
                        )
                    ],
                )
                for number in _used(table, "DATA_DESC_ID", described.nrows())
            ]

    @property
    def pointing(self) -> Pointing:
        if self._frame not in ("J2000", "ICRS"):
            raise InputError(
                f"{self.path} has its phase centre in the frame {self._frame}. Phase it to a "
                "J2000 direction first."
            )
        return Pointing((float(self._direction[0] % (2 * np.pi)), float(self._direction[1])))

    def sampled_uvw(self) -> Array:
        chosen = np.sort(
            np.random.default_rng(0).choice(self.rows, min(self.rows, SAMPLED_ROWS), False)
        )
        with (
            reading(self.path, KIND),
            open_table(self.path) as table,
            table.selectrows(chosen) as part,
        ):
            return np.asarray(part.getcol("UVW"))

    def read(self, window: Window, rows: slice, channels: slice) -> Rows | None:
        with reading(self.path, KIND), open_table(self.path) as table:
            span = rows.start, rows.stop - rows.start
            own = table.getcol("DATA_DESC_ID", *span) == window.number
            own &= table.getcol("FIELD_ID", *span) == self._field
            if not own.any():
                return None
            with table.selectrows(rows.start + np.flatnonzero(own)) as part:

                def spectra(column: str) -> Array:
                    # Dysco's compressed columns can only be read in whole cells.
                    return np.asarray(part.getcol(column)[:, channels])

                data = spectra(self.column)
                by_row = self._weights == "WEIGHT"
                weight = part.getcol("WEIGHT")[:, None] if by_row else spectra(self._weights)
                flag = spectra("FLAG") | part.getcol("FLAG_ROW")[:, None, None]
                uvw, time_s, first, second = map(
                    part.getcol, ("UVW", "TIME", "ANTENNA1", "ANTENNA2")
                )
        return Rows(uvw, time_s, first, second, data, np.broadcast_to(weight, data.shape), flag)
