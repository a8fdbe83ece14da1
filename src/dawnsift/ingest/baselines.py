"""From the working copies of visibilities to a cube, one baseline at a time and with no imaging.

This serves drift scans, and arrays too sparse to image. Each cell's visibilities are phased to the
middle of its block and averaged. `baseline_cells` chooses the cells.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import h5py
import numpy as np
from scipy import ndimage, sparse

from dawnsift.core.coordinates import local_axes
from dawnsift.core.cube import VisibilityCube, WeightedCube
from dawnsift.core.progress import track
from dawnsift.core.units import LIGHT_SPEED, Array, jy_per_kelvin
from dawnsift.errors import InputError
from dawnsift.formats import stokes_hdf5
from dawnsift.formats.correlations import Pointing
from dawnsift.ingest import STOKES_V, TIME_DIFFERENCES, channels
from dawnsift.ingest.baseline_cells import BaselineCells, earth_frame
from dawnsift.ingest.beams import squared_integrals
from dawnsift.ingest.cubes import cube_noise, finished
from dawnsift.ingest.dropped import flagged_visibilities
from dawnsift.ingest.selection import measured
from dawnsift.ingest.stored import Stored
from dawnsift.settings.data import Night
from dawnsift.settings.spectra import CellSelection

VALUES_AT_ONCE = 2**22
SMOOTH_CHANNELS = 3.0  # over which a row's departure from its cell's mean is taken to be smooth
ROUNDS = 3


@dataclass(frozen=True)
class _Window:
    """One spectral window of one working copy."""

    path: str
    key: str
    pointing: Pointing

    def geometry(self) -> tuple[Array, Array, Array]:
        """Each row's sidereal angle and antenna pair, and the baselines [pair, 3] in metres."""
        with stokes_hdf5.opened(self.path) as file:
            group = file[self.key]
            sidereal = self.pointing.sidereal(group["time_s"][()])
            _, first, pair = np.unique(group["baseline"][()], True, True)
            uvw = group["uvw"][()][first]
        return sidereal, pair, earth_frame(uvw, sidereal[first], self.pointing)


def _windows(paths: Sequence[str]) -> Iterator[_Window]:
    for path in paths:
        with stokes_hdf5.opened(path) as file:
            found = [_Window(path, key, stokes_hdf5.pointing(file)) for key in file]
        yield from found


def _rows(dataset: h5py.Dataset, rows: Array) -> Array:
    """Some ascending rows of a dataset, read a run of tiles at a time."""
    pieces = np.split(rows, np.flatnonzero(np.diff(rows // (8 * stokes_hdf5.TILE[0]))) + 1)
    return np.concatenate([dataset[own[0] : own[-1] + 1][own - own[0]] for own in pieces])


class _Night:
    """One night's rows, and the cell that each belongs to."""

    def __init__(self, paths: Sequence[str], cells: BaselineCells, freq_hz: Array) -> None:
        self._cells, self._freq_hz, self._windows = cells, freq_hz, []
        for window in _windows(paths):
            sidereal, pair, baselines = window.geometry()
            group, reverse = cells.groups_of(baselines)
            self._windows.append((window, cells.cells_of(group[pair], sidereal), reverse[pair]))
        every = np.concatenate([numbers for _, numbers, _ in self._windows])
        self.cells, self.row_counts = np.unique(every, return_counts=True)

    def phased(self, chosen: Array) -> Iterator[tuple[Array, Array, Array]]:
        """The cell, the phased values [row, channel] and the weights of the chosen cells' rows."""
        for window, numbers, reverse in self._windows:
            if not (rows := np.flatnonzero(np.isin(numbers, chosen))).size:
                continue
            with stokes_hdf5.opened(window.path) as file:
                group, names = file[window.key], ("uvw", "time_s", "vis", "weight")
                uvw, time_s, vis, weight = (_rows(group[name], rows) for name in names)
                freq_hz, pointing = group["freq_hz"][()], window.pointing
            if pointing.drifts:
                ahead = self._cells.middles(numbers[rows]) - pointing.sidereal(time_s)
                towards = local_axes(ahead, pointing.centre[1])[:, 2]
                path_m = np.sum(earth_frame(uvw, ahead, pointing) * towards, axis=1)
                path_m -= pointing.phased * uvw[:, 2]
                vis = vis * np.exp(-2j * np.pi / LIGHT_SPEED * np.outer(path_m, freq_hz))
            vis = np.where(reverse[rows, None], vis.conj(), vis)
            own = channels.positions(self._freq_hz, freq_hz)
            yield numbers[rows], vis[:, own].astype(complex), weight[:, own] * (own >= 0)


def average_rows(cell: Array, values: Array, weight: Array) -> tuple[Array, Array]:
    """Average the rows of each cell, so that flags do not leave spikes of foreground.

    A cell's rows see slightly different foregrounds. In a plain mean, a flag or a change of weight
    in one channel would turn that difference into a spike. So we first take from each row its
    smooth departure from the mean. Whatever the rows have in common is left as it is.

    Parameters
    ----------
    cell : int array [row]
        The index of each row's cell.
    values, weight : array [row, channel]

    Returns
    -------
    mean, total_weight : array [cell, channel]
    """
    rows = np.arange(len(cell))
    summing = sparse.csr_array((np.ones(len(cell)), (cell, rows)))
    total, row_weight = summing @ weight, weight.mean(axis=1, keepdims=True)

    def ratio(top: Array, bottom: Array) -> Array:
        return np.divide(top, bottom, np.zeros_like(top), where=bottom > 0)

    def smoothed(each: Array) -> Array:
        return np.asarray(ndimage.gaussian_filter1d(each, SMOOTH_CHANNELS, mode="constant"))

    # Where the weights are a row's times a channel's, the plain mean has no such spikes.
    if np.allclose(weight, ratio(row_weight * total[cell], (summing @ row_weight)[cell]), 1e-5, 0):
        return ratio(summing @ (weight * values), total), total
    departure, near = np.zeros_like(values), smoothed(weight)
    for _ in range(ROUNDS):
        mean = ratio(summing @ (weight * (values - departure)), total)
        departure += ratio(smoothed(weight * (values - mean[cell] - departure)), near)
        departure -= ratio(summing @ (row_weight * departure), summing @ row_weight)[cell]
    return ratio(summing @ (weight * (values - departure)), total), total


def _averaged(night: _Night, channel_count: int) -> tuple[Array, Array]:
    """Every cell's mean [channel, cell] in Jy, and its weight. A few cells are read at a time."""
    batch = night.row_counts.cumsum() * channel_count // VALUES_AT_ONCE
    parts = []
    for chosen in track(np.split(night.cells, np.flatnonzero(np.diff(batch)) + 1), "sets of cells"):
        numbers, values, weight = map(np.concatenate, zip(*night.phased(chosen), strict=True))
        parts.append(average_rows(np.searchsorted(chosen, numbers), values, weight.astype(float)))
    mean, total = map(np.concatenate, zip(*parts, strict=True))
    return mean.T, total.T


def _choose_cells(copies: Sequence[Sequence[str]], beam_sr: float, freq_hz: Array) -> BaselineCells:
    windows = [window for paths in copies for window in _windows(paths)]
    angles, baselines = [], []
    for window in windows:
        sidereal, _, own = window.geometry()
        angles.append(np.unique(sidereal))
        baselines.append(own)
    geometry = np.concatenate(baselines), np.concatenate(angles)
    wavelength_m = float(LIGHT_SPEED / freq_hz[[0, -1]].mean())
    return BaselineCells.of(windows[0].pointing, *geometry, beam_sr, wavelength_m)


def from_baselines(
    copies: Sequence[Sequence[str]], nights: Sequence[Night], settings: CellSelection
) -> Iterator[VisibilityCube]:
    """Yield each night's cube in K, averaged baseline by baseline from its working copies.

    `copies` holds, for each night, the paths of its files in the format of `formats.stokes_hdf5`.

    The values are T / sqrt(Omega(frequency) Omega), where T is the visibility in K sr, and Omega is
    the integral of the squared beam at the middle of the band. With a `field` of sqrt(Omega), they
    give a power spectrum as an image's transform does.
    """
    pairs = list(zip(copies, nights, strict=True))
    freq = channels.union(Stored(paths, night.name).freq_hz for paths, night in pairs)
    beam_sr = squared_integrals(nights[0].beam, freq)
    middle_sr = float(np.interp(freq[[0, -1]].mean(), freq, beam_sr))
    to_kelvin = 1 / jy_per_kelvin(freq, 1.0)[:, None] / np.sqrt(beam_sr * middle_sr)[:, None]
    cells = _choose_cells(copies, middle_sr, freq)
    ra = cells.start + cells.span / 2 if cells.pointing.drifts else cells.pointing.centre[0]
    centre = float(ra % (2 * np.pi)), cells.pointing.centre[1]

    for paths, data in pairs:
        night = _Night(paths, cells, freq)
        if len(night.cells) * len(freq) > channels.MOST_VALUES:
            raise InputError(
                f"{data.name} gives more than {channels.MOST_VALUES:,} channels times cells. "
                "Lower cube.max_baseline, or split it with data.bands_mhz."
            )
        mean, weight = _averaged(night, len(freq))
        live = weight.any(axis=1)  # the visibilities' own account has the other channels
        # A channel that has kept few of a cell's rows would differ from its neighbours.
        weight[weight < settings.min_sampling * np.median(weight[live], axis=0)] = 0
        u, v = cells.uv(night.cells)
        whole = WeightedCube(
            mean * to_kelvin,
            weight / to_kelvin**2,
            freq,
            u,
            v,
            field=np.sqrt(middle_sr),
            centre=centre,
            sidereal=cells.middles(night.cells),
            dropped=flagged_visibilities(paths, data.name),
        )
        whole = whole.part(np.flatnonzero(live), np.arange(len(u)))
        cube = measured(whole, data, replace(settings, min_sampling=0), data.name)
        calibrated = data.noise in (STOKES_V, TIME_DIFFERENCES)
        made = finished(
            cube, cube.relative_variance if calibrated else cube_noise(cube, data), data
        )
        yield replace(made, beam_correlation=cells.correlation(night.cells))
