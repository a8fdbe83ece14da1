"""Tables of numbers, as spreadsheets and editors save them."""

import csv
import gzip
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError

HEADER_WITHIN = 200  # lines
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's error, such as #DIV/0!
BLANKS = {"", "-", "--", "---", "na", "n/a", "#n/a", "nan", "null", "none"}
FLAGS = dict.fromkeys(["1", "1.0", "y", "yes", "true"], True) | dict.fromkeys(
    ["0", "0.0", "n", "no", "false"], False
)


def normalised(name: str) -> str:
    """A column's name in lower case, with `_` for each run of other characters."""
    return re.sub(r"[^a-z0-9.]+", "_", name.lower()).strip("_")


def _rows(lines: Iterable[str], separator: str) -> Iterable[list[str]]:
    spaced = (line.strip() if separator == " " else line for line in lines)
    return csv.reader(spaced, delimiter=separator, skipinitialspace=True)


@dataclass(frozen=True)
class TextTable:
    path: str | Path
    names: list[str]  # normalised
    rows: list[tuple[int, list[str]]]  # each with its line number
    decimal_comma: bool

    def _column(self, name: str, convert: Callable[[str], float], blank: float, kind: str) -> Array:
        if self.names.count(name) > 1:
            raise InputError(f"{self.path} has more than one column named {name}.")
        column, values = self.names.index(name), np.full(len(self.rows), blank)
        for index, (line, cells) in enumerate(self.rows):
            text = cells[column].strip() if column < len(cells) else ""
            if text.lower() not in BLANKS:
                try:
                    values[index] = convert(text.lower().replace("\N{MINUS SIGN}", "-"))
                except (ValueError, KeyError):
                    raise InputError(
                        f"{self.path}, line {line}: {text!r} in {name} is not {kind}."
                    ) from None
        return values

    def numbers(self, name: str) -> Array:
        """A column, with NaN for its blanks."""
        mark = "," if self.decimal_comma else "."
        return self._column(name, lambda text: float(text.replace(mark, ".")), np.nan, "a number")

    def flags(self, name: str) -> Array:
        """A column of yes and no. A blank is no."""
        return self._column(name, FLAGS.__getitem__, False, "yes or no")


def read_lines(path: str | Path) -> list[str]:
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            return str(file.read()).splitlines()
    except (OSError, EOFError) as error:
        raise InputError(f"{path} cannot be read: {error}.") from None


def read_table(path: str | Path, is_header: Callable[[list[str]], bool], wanted: str) -> TextTable:
    """Read from the first line whose normalised names pass `is_header`, as `wanted` describes.

    The separator is whichever of comma, semicolon, tab, bar and space gives that line.
    """
    lines = read_lines(path)
    for start, header in enumerate(lines[:HEADER_WITHIN], 1):
        for separator in ",;\t| ":
            cells = next(iter(_rows([header.lstrip("# ")], separator)), [])
            names = [normalised(cell) for cell in cells]
            if not is_header(names):
                continue
            rows = [
                (line, cells)
                for line, cells in enumerate(_rows(lines[start:], separator), start + 1)
                if "".join(cells).strip() and not COMMENT.match(cells[0])
            ]
            for line, cells in rows:
                if normalised(cells[0]) in ("total", "totals", "sum", "grand_total"):
                    raise InputError(f"{path}, line {line} is a row of totals. Remove it.")
                if "".join(cells[len(names) :]).strip() or (
                    separator == " " and len(cells) < len(names)
                ):
                    raise InputError(
                        f"{path}, line {line} has {len(cells)} fields, not {len(names)}."
                    )
            # Where some numbers have a decimal point, a comma in another may mark its thousands.
            points = any(
                re.fullmatch(r"\s*-?\d*\.\d+\s*", cell) for _, cells in rows for cell in cells
            )
            return TextTable(path, names, rows, decimal_comma=separator != "," and not points)
    raise InputError(f"{path} has no header with {wanted}. If it does, save it as UTF-8 text.")
