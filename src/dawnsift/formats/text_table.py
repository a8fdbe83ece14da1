"""Tables of numbers, as spreadsheets and editors save them."""

import csv
import gzip
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError

HEADER_WITHIN = 200  # lines
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's error, such as #DIV/0!
DECIMAL_POINT = re.compile(r'(?:^|[\s;|"])-?\d*\.\d+(?:[\s;|"]|$)')  # a cell such as 1.5
BLANKS = {"", "-", "--", "---", "na", "n/a", "#n/a", "nan", "null", "none"}
FLAGS = dict.fromkeys(["1", "1.0", "y", "yes", "true"], True) | dict.fromkeys(
    ["0", "0.0", "n", "no", "false"], False
)


def normalised(name: str) -> str:
    """A column's name in lower case, with `_` for each run of other characters."""
    return re.sub(r"[^a-z0-9.]+", "_", name.lower()).strip("_")


@dataclass(frozen=True)
class TextTable:
    """The columns of a user's table, by their `normalised` names."""

    path: str | Path
    names: list[str]
    columns: list[Array]  # of numbers, or else of text; blank cells are masked
    lines: list[int]  # the line of the file that each row is on
    decimal_comma: bool

    def _column(self, name: str) -> Array:
        if self.names.count(name) > 1:
            raise InputError(f"{self.path} has more than one column named {name}.")
        return self.columns[self.names.index(name)]

    def _converted(
        self, name: str, convert: Callable[[str], float], blank: float, kind: str
    ) -> Array:
        cells = np.ma.filled(self._column(name).astype(str), "")
        values = np.full(len(cells), blank)
        for row, text in enumerate(map(str.strip, cells.tolist())):
            if text.lower() not in BLANKS:
                try:
                    values[row] = convert(text.lower().replace("\N{MINUS SIGN}", "-"))
                except (ValueError, KeyError):
                    raise InputError(
                        f"{self.path}, line {self.lines[row]}: {text!r} in {name} is not {kind}."
                    ) from None
        return values

    def numbers(self, name: str) -> Array:
        """A column [row] as floats, with NaN for its blanks."""
        if (column := self._column(name)).dtype.kind in "iuf":
            return np.ma.filled(column.astype(float), np.nan)
        mark = "," if self.decimal_comma else "."
        return self._converted(
            name, lambda text: float(text.replace(mark, ".")), np.nan, "a number"
        )

    def flags(self, name: str) -> Array:
        """A column [row] of yes and no, as booleans. A blank is no."""
        return self._converted(name, FLAGS.__getitem__, False, "yes or no")


def read_lines(path: str | Path) -> list[str]:
    """The lines of a text file, which may be compressed with gzip."""
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            return str(file.read()).splitlines()
    except (OSError, EOFError) as error:
        raise InputError(f"{path} cannot be read: {error}.") from None


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _body(path: str | Path, lines: list[str], start: int, separator: str) -> dict[int, str]:
    """The rows from the line `start` on, by their line numbers, less empty ones and comments."""
    padding = " " if separator == " " else f" {separator}"
    rows = {
        number: line.strip(" ").rstrip(padding)
        for number, line in enumerate(lines[start - 1 :], start)
        if line.strip(f'{padding}\t"') and not COMMENT.match(line.lstrip(' "'))
    }
    totals = re.compile(rf'"?(totals?|sum|grand total):?"?\s*({re.escape(separator)}|$)', re.I)
    for number in (number for number, row in rows.items() if totals.match(row)):
        raise InputError(f"{path}, line {number} is a row of totals. Remove it.")
    return rows


def _columns(path: str | Path, rows: dict[int, str], separator: str, count: int) -> list[Array]:
    """A row may end early, unless its cells are separated by spaces, where none can be blank."""
    from astropy.io import ascii

    lines = list(rows.values())
    if separator == "\t":  # astropy takes tabs for padding, and so would lose a blank cell
        cells = (_cells(row, separator) for row in lines)
        lines = [",".join('"{}"'.format(cell.replace('"', '""')) for cell in row) for row in cells]
    delimiter = separator.replace("\t", ",")
    header = delimiter.join(f"column{number}" for number in range(count))
    form = "basic" if separator == " " else "csv"
    try:
        table = ascii.read([header, *lines], False, format=form, delimiter=delimiter, comment=None)
    except ValueError as error:
        for number, row in rows.items():
            found = len(_cells(row, separator))
            if found > count or (separator == " " and found < count):
                raise InputError(
                    f"{path}, line {number} has {found} fields, not {count}."
                ) from None
        raise InputError(f"{path} cannot be read as a table: {error}") from None
    if len(table) != len(rows):
        raise InputError(f"{path} has a quotation mark that is not closed on its own line.")
    return [np.ma.asarray(column.data) for column in table.itercols()]


def read_table(path: str | Path, is_header: Callable[[list[str]], bool], wanted: str) -> TextTable:
    """Read a text table, whose header is the first line that `is_header` accepts.

    Parameters
    ----------
    path : str or Path
    is_header : callable
        It is given a line's `normalised` names. Comma, semicolon, tab, bar and space are tried as
        the separator, in that order.
    wanted : str
        A description of the header, for the error that is raised if none is found.
    """
    lines = read_lines(path)
    for number, header in enumerate(lines[:HEADER_WITHIN], 1):
        for separator in ",;\t| ":
            names = [
                normalised(cell) for cell in _cells(header.lstrip("# ").rstrip(" "), separator)
            ]
            if is_header(names):
                rows = _body(path, lines, number + 1, separator)
                columns = _columns(path, rows, separator, len(names))
                # Where some numbers have a decimal point, a comma in another may mark its thousands.
                points = any(map(DECIMAL_POINT.search, rows.values()))
                return TextTable(path, names, columns, list(rows), separator != "," and not points)
    raise InputError(f"{path} has no header with {wanted}. If it does, save it as UTF-8 text.")
