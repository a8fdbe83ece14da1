"""The working copies of a user's visibilities, as something to image."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from dawnsift.core.coordinates import Direction
from dawnsift.core.progress import track
from dawnsift.core.spans import spans
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats import stokes_hdf5
from dawnsift.imaging import CHUNK_VALUES
from dawnsift.imaging.dataset import Chunk
from dawnsift.ingest import channels

CHUNK_ROWS, CHUNK_CHANNELS = 2**20, 128

# New values [row, channel], from the phase centre, uvw, freq_hz and the old ones.
type Change = Callable[[Direction, Array, Array, Array], Array]


class Stored:
    """The working copies of one night's visibilities, as `Visibilities` that can be imaged.

    Parameters
    ----------
    paths : sequence of str
        Files in the format of `formats.stokes_hdf5`.
    name : str
        The user's file, for messages.
    some : slice
        Which to use of the channels that are not wholly flagged. By default all are used.
    """

    def __init__(self, paths: Sequence[str], name: str, some: slice = slice(None)) -> None:
        live = {}
        for path in paths:
            with stokes_hdf5.opened(path) as file:
                self.centre: Direction = tuple(file.attrs["centre"])
                for key, group in file.items():
                    own = np.flatnonzero(group["total"][()])
                    live[path, key] = own, group["freq_hz"][()][own], len(group["uvw"])
        self.freq_hz: Array = channels.union(freq for _, freq, _ in live.values())[some]
        if not self.freq_hz.size:
            raise InputError(f"{name}: everything is flagged, in the band and baselines asked for.")
        self._pieces, counts = [], np.zeros(len(self.freq_hz), int)
        for (path, key), (own, freq, rows) in live.items():
            where = channels.positions(freq, self.freq_hz)
            own, where = own[where >= 0], where[where >= 0]
            counts[where] += rows
            ends = np.flatnonzero((np.diff(where) != 1) | (where[1:] % CHUNK_CHANNELS == 0)) + 1
            for run in np.split(np.arange(len(own)), ends) if own.size else []:
                step = min(CHUNK_ROWS, CHUNK_VALUES // int(np.ptp(own[run]) + 1))
                first = int(where[run[0]])
                self._pieces += [(first, path, key, own[run], part) for part in spans(rows, step)]
        self._pieces.sort(key=lambda piece: (piece[0], len(piece[3])))
        self.rows = int(counts.max())

    def chunks(self) -> Iterator[Chunk]:
        """Yield the visibilities, a block of rows and neighbouring channels at a time."""
        for first, path, key, own, rows in track(self._pieces, "chunks of visibilities"):
            with stokes_hdf5.opened(path) as file:
                uvw = file[key]["uvw"][rows]
                vis, weight = (
                    file[key][name][rows, own[0] : own[-1] + 1].take(own - own[0], axis=1)
                    for name in ("vis", "weight")
                )
            yield Chunk(uvw, vis.T, first, weight.T)


def rewrite(source: str, target: str | Path, change: Change, reach_m: float = np.inf) -> None:
    """Copy a working copy with new visibilities, for imaging. Times and antennas are not copied.

    Parameters
    ----------
    source, target : path
    change : callable
        It is given the phase centre in radians, uvw [row, 3] in metres, the frequencies [channel]
        in Hz and the old values [row, channel] in Jy. It returns the new values.
    reach_m : float
        Only rows whose |u| and |v| are below this are copied.
    """
    with (
        stokes_hdf5.opened(source) as old,
        stokes_hdf5.create(target, stokes_hdf5.pointing(old)) as new,
    ):
        new.attrs.update(old.attrs)
        for key, group in old.items():
            made, freq = new.create_group(key), group["freq_hz"][()]
            made["freq_hz"], total = freq, np.zeros(len(freq))
            pieces = spans(len(group["uvw"]), min(CHUNK_ROWS, CHUNK_VALUES // len(freq)))
            for rows in track(pieces, "chunks of visibilities"):
                kept = np.abs(group["uvw"][rows][:, :2]).max(axis=1) < reach_m
                uvw, vis, weight = (group[name][rows][kept] for name in ("uvw", "vis", "weight"))
                if kept.any():
                    vis = change(tuple(old.attrs["centre"]), uvw, freq, vis).astype(np.complex64)
                stokes_hdf5.append(made, uvw=uvw, vis=vis, weight=weight)
                total += weight.sum(axis=0)
            made["total"] = total
