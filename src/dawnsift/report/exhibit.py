"""A figure or a table, and the four files that it becomes."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from astropy.table import Table
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic
from dawnsift.report.style import unmanaged

ROW_INCHES, LETTER_INCHES = 0.24, 0.078

# Some columns of a figure's table, by name. They are broadcast against each other.
type Columns = dict[str, object]


@dataclass(frozen=True)
class Exhibit:
    """A figure with the numbers that it shows, or a table alone, ready for `publish`."""

    table: Table  # the numbers that are drawn; a column's name ends in its unit
    figure: Figure | None = None  # none if the table itself is shown
    note: str = ""  # what the caption cannot know of this run


def stack(parts: Iterable[Mapping[str, Any]]) -> Table:
    """Join parts, each a mapping from column names to values, into one table.

    A part's values are broadcast against each other and flattened into rows. None becomes NaN.
    """
    parts = list(parts)
    blocks = [np.broadcast_arrays(*part.values()) for part in parts]
    columns = (np.concatenate(each, axis=None) for each in zip(*blocks, strict=True))
    return Table(
        [each.astype(float) if each.dtype == object else each for each in columns],
        names=list(parts[0]),
    )


def _cells(table: Table) -> list[list[str]]:
    def text(value: Any) -> str:
        if isinstance(value, np.floating):
            return "-" if np.isnan(value) else f"{value:.3g}"
        return str(value)

    return [table.colnames, *([text(value) for value in row] for row in table)]


def _typeset(table: Table) -> Figure:
    cells = _cells(table)
    widths = [0.25 + LETTER_INCHES * max(map(len, column)) for column in zip(*cells, strict=True)]
    width, height = max(sum(widths) + 0.2, 4.5), ROW_INCHES * len(cells) + 0.55
    figure = unmanaged(width, height)
    inches, tops = figure.dpi_scale_trans, height - 0.1 - ROW_INCHES * np.arange(len(cells) + 1)
    for top, row in zip(tops, cells, strict=False):
        style: dict[str, Any] = {"size": 9, "va": "center", "parse_math": False}
        for left, text in zip(np.cumsum([0.15, *widths]), row, strict=False):
            figure.text(left, top - ROW_INCHES / 2, text, transform=inches, **style)
    for y, weight in ((tops[0], 1.0), (tops[1], 0.5), (tops[-1], 1.0)):
        figure.add_artist(Line2D([0.1, width - 0.1], [y, y], c="k", lw=weight, transform=inches))
    return figure


def _markdown(table: Table) -> str:
    head, *rows = _cells(table)
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def publish(
    exhibit: Exhibit, stem: str, caption: str, footer: str, stand_ins: Sequence[str] = ()
) -> None:
    """Write an exhibit as four files: `stem` with .png, .pdf, .ecsv and .md.

    None holds a date, so a rerun gives the same bytes.

    Parameters
    ----------
    exhibit : Exhibit
        If it has no figure, its table is typeset as one.
    stem : str
        The files' path, without a suffix.
    caption : str
        It goes into the .md file and the table's metadata, followed by the exhibit's note.
    footer : str
        The small print at the foot of the image.
    stand_ins : sequence of str
        The run's reduced settings and caveats, which are listed with the caption.
    """
    figure, footer = exhibit.figure or _typeset(exhibit.table), f"{footer} {exhibit.note}".strip()
    lines = textwrap.fill(footer, int(figure.get_figwidth() * 18.5))
    figure.supxlabel(lines, x=0.008, ha="left", size=7, color="0.35", parse_math=False)
    for kind, metadata in (("png", {"Software": None}), ("pdf", {"CreationDate": None})):
        with atomic(f"{stem}.{kind}") as partial:
            figure.savefig(partial, metadata=metadata)
        figure.set_layout_engine("none")  # the second needs no new layout

    caption = " ".join(f"{caption} {exhibit.note}".split())
    meta = {"format": versions.stamp("figure"), "caption": caption, "stand_ins": list(stand_ins)}
    with atomic(f"{stem}.ecsv") as partial:
        Table(exhibit.table, meta=meta | exhibit.table.meta).write(partial)

    paragraphs = [caption] if exhibit.figure else [caption, _markdown(exhibit.table)]
    if stand_ins:
        paragraphs += ["This run's reduced settings and caveats:", "- " + "\n- ".join(stand_ins)]
    with atomic(f"{stem}.md") as partial:
        partial.write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")
