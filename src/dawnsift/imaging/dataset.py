"""A data set as a sum of Measurement Sets, so that no sum or difference is ever stored."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from dawnsift.core.coordinates import Direction
from dawnsift.core.progress import track
from dawnsift.core.units import Array
from dawnsift.formats import measurement_set
from dawnsift.imaging import CHUNK_VALUES

CHUNK_ROWS = 2**21

type Block = Sequence[str | Path]


@dataclass(frozen=True)
class Chunk:
    """The visibilities of some rows in some neighbouring channels.

    Imaging is fastest if the arrays [channel, row] are transposes of C-ordered ones.
    """

    uvw: Array  # [row, 3] in metres
    vis: Array  # [channel, row] in Jy
    first_channel: int
    weight: Array | None = None  # [channel or 1, row], zero where flagged; None if all are one


class Visibilities(Protocol):
    """A source of visibilities that can be imaged. Even its flagged values must be finite."""

    freq_hz: Array
    centre: Direction
    rows: int  # of a channel, at most

    def chunks(self) -> Iterator[Chunk]:
        """Yield all the visibilities, in pieces that are small enough to hold in memory."""


class Dataset:
    """Stokes I visibilities: the `added` components less the `subtracted` ones.

    Each component is a list of files, one for each block of channels in ascending order. Files
    of the same block have the same rows and weights.
    """

    def __init__(self, added: Sequence[Block], subtracted: Sequence[Block] = ()) -> None:
        self._terms: list[tuple[np.ufunc, Block]] = [(np.add, files) for files in added]
        self._terms += [(np.subtract, files) for files in subtracted]
        axes = [measurement_set.read_axes(path) for path in added[0]]
        self.freq_hz: Array = np.concatenate([freq for freq, _, _ in axes])
        self.centre: Direction = axes[0][1]
        self._blocks = [(len(freq), rows) for freq, _, rows in axes]
        self.rows = max(rows for _, rows in self._blocks)

    def _read(self, block: int, start: int, rows: int) -> Chunk:
        """Some rows of one block."""
        path = self._terms[0][1][block]
        uvw, weight = (measurement_set.read_rows(path, c, start, rows) for c in ("UVW", "WEIGHT"))
        total, term = (np.empty((rows, self._blocks[block][0]), np.complex64) for _ in range(2))
        measurement_set.read_data(path, start, total)
        for combine, files in self._terms[1:]:
            measurement_set.read_data(files[block], start, term)
            combine(total, term, total)
        first = sum(channels for channels, _ in self._blocks[:block])
        return Chunk(uvw, total.T, first, weight.T)

    def _pieces(self) -> list[tuple[int, int, int]]:
        """Each piece's block, first row and rows. Its size does not grow with the track."""
        pieces = []
        for block, (channels, rows) in enumerate(self._blocks):
            step = min(CHUNK_ROWS, CHUNK_VALUES // channels)
            pieces += [(block, row, min(step, rows - row)) for row in range(0, rows, step)]
        return pieces

    def chunks(self) -> Iterator[Chunk]:
        """Yield the summed visibilities, a block of channels and a range of rows at a time."""
        for piece in track(self._pieces(), "chunks of visibilities"):
            yield self._read(*piece)

    def write(self, folder: Path) -> list[Path]:
        """Write the sum into `folder`, for a program that cannot add the components itself.

        It returns the paths of the Measurement Sets, one for each block of channels.
        """
        paths = [folder / f"{block}.ms" for block in range(len(self._blocks))]
        for source, path in zip(self._terms[0][1], paths, strict=True):
            shutil.copytree(source, path)
        for block, start, rows in self._pieces() if len(self._terms) > 1 else []:
            measurement_set.replace_data(paths[block], start, self._read(block, start, rows).vis)
        return paths
