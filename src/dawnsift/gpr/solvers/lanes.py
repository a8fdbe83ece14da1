"""The likelihood of several small matrices at once, one in each lane of the processor's vectors.

LAPACK is slow on matrices of a hundred channels. These solvers lay the data out for the compiled
loops of `lane_one_night` and `lane_nights`, which run near the processor's limit.
"""

import numpy as np

from dawnsift.core.spans import spans
from dawnsift.core.units import Array
from dawnsift.gpr.data import CellGroup, GroupedData
from dawnsift.gpr.solvers import lane_nights, lane_one_night
from dawnsift.gpr.solvers.base import Covariances, Solver
from dawnsift.gpr.solvers.lane_algebra import BLOCK, BLOCK_FITS_REGISTERS, aligned
from dawnsift.gpr.solvers.lapack import LapackSolver
from dawnsift.gpr.solvers.mean import differences
from dawnsift.gpr.solvers.simd import WIDTH

MOST_CACHED_CHANNELS = 200  # beyond this, tiling the lanes' matrices pays
# Beyond this, LAPACK beats those loops that are not tiled, and without AVX-512 the others too.
MOST_UNTILED_CHANNELS = 768


def _scatter_root(columns: Array) -> Array:
    """A lower-triangular R with R R^T = Y Y^T."""
    upper = np.linalg.qr(columns.T, mode="r")
    return np.pad(upper, ((0, len(columns) - len(upper)), (0, 0))).T


def _in_lanes(values: Array) -> Array:
    """[value, item] as [set of lanes, value, lane]. Spare lanes repeat the last item."""
    padded = np.pad(values, ((0, 0), (0, -values.shape[1] % WIDTH)), mode="edge")
    lanes = aligned(padded.shape[1] // WIDTH, len(padded))
    lanes[...] = padded.reshape(len(padded), -1, WIDTH).transpose(1, 0, 2)
    return lanes


class OneNightLaneSolver(Solver):
    """A solver for one night, which puts a group of cells in each vector lane.

    Its cost does not depend on the number of cells, because a group's columns Y enter the
    likelihood only through Y Y^T.
    """

    def __init__(self, data: GroupedData, centred: bool) -> None:
        super().__init__(data, centred)
        size = len(data.axes.freq_hz) - centred
        self._lanes = [
            self._pack(data.groups[some], size) for some in spans(len(data.groups), WIDTH)
        ]
        self._work = lane_one_night.Workspace.of(size, len(data.axes.lag_mhz))

    def _pack(self, groups: list[CellGroup], size: int) -> lane_one_night.Lanes:
        columns = (differences(g.columns[0]) if self.centred else g.columns[0] for g in groups)
        by_group = (
            [[float(group.column_count)] for group in groups],
            [group.noise[0] for group in groups],
            [lane_one_night.pack_root(_scatter_root(each)) for each in columns],
        )
        lag_index = self.data.axes.lag_index
        return lane_one_night.Lanes(
            np.ascontiguousarray(lag_index[:size, :size], np.int32),
            np.ascontiguousarray(lag_index[-1, : size * self.centred], np.int32),
            np.array([group.bin for group in groups], np.int32),
            *(_in_lanes(np.transpose(each))[0] for each in by_group),
        )

    def _exponents(self, covariances: Covariances, gradient: Covariances | None = None) -> Array:
        channels = len(self.data.axes.freq_hz)
        if channels > MOST_UNTILED_CHANNELS and (gradient or not BLOCK_FITS_REGISTERS):
            return LapackSolver(self.data, self.centred)._exponents(covariances, gradient)
        values, kernels = np.zeros(len(covariances.noise_scale)), covariances.coherent
        for lanes in self._lanes:
            arguments = kernels, covariances.noise_scale, lanes, self._work
            if gradient:
                values += lane_one_night.with_gradients(
                    *arguments, gradient.coherent, gradient.noise_scale
                )
            elif channels > MOST_CACHED_CHANNELS:
                values += lane_one_night.wide_exponents(*arguments)
            else:
                values += lane_one_night.exponents(*arguments)
        return values


def _in_panels(columns: Array) -> Array:
    """[..., channel, column] as [..., panel, channel, four columns], padded with zeros."""
    ends = [(0, 0)] * (columns.ndim - 2) + [(0, -size % BLOCK) for size in columns.shape[-2:]]
    padded = np.pad(columns, ends)
    return np.ascontiguousarray(padded.reshape(*padded.shape[:-1], -1, BLOCK).swapaxes(-3, -2))


def _pack_nights(group: CellGroup, centred: bool) -> lane_nights.Group:
    # With the first night as the rough mean, it has no offsets to solve for.
    rough = np.where(group.held[0, :, None], group.columns[0], group.mean_columns)
    offsets = (group.columns - rough) * group.held[..., None]
    lags, noise = group.lag_index.astype(np.int32), np.ascontiguousarray(group.noise)
    panels = _in_panels(rough), _in_panels(offsets)
    return lane_nights.Group(lags, noise, *panels, group.column_count, centred)


class SeveralNightLaneSolver(Solver):
    """A solver for several nights, which puts a point of the model in each vector lane.

    Groups cannot share a vector, since they differ in their nights, channels and numbers of cells.
    """

    def __init__(self, data: GroupedData, centred: bool) -> None:
        super().__init__(data, centred)
        self._groups = [_pack_nights(group, centred) for group in data.groups]
        most_columns = max(group.column_count for group in data.groups)
        self._work = lane_nights.Workspace.of(
            data.night_count, len(data.axes.freq_hz), most_columns
        )

    def _exponents(self, covariances: Covariances, gradient: Covariances | None = None) -> Array:
        count, lags, bins = covariances.coherent.shape
        coherent, incoherent = (
            _in_lanes(each.T.reshape(-1, count)).reshape(-1, bins, lags, WIDTH)
            for each in (covariances.coherent, covariances.incoherent)
        )
        scales = _in_lanes(covariances.noise_scale[None])
        values, sums = np.zeros((len(scales), WIDTH)), [0 * coherent, 0 * incoherent, 0 * scales]
        for group, packed in zip(self.data.groups, self._groups, strict=True):
            for lanes, scale in enumerate(scales):
                own = lanes, group.bin
                kernels = lane_nights.Kernels(coherent[own], incoherent[own], scale)
                values[lanes] += lane_nights.exponents(kernels, packed, self._work, bool(gradient))
                if gradient:
                    into = lane_nights.Kernels(sums[0][own], sums[1][own], sums[2][lanes])
                    lane_nights.add_gradients(into, packed, self._work)
        if gradient:
            for total, in_lanes in zip(vars(gradient).values(), sums, strict=True):
                by_point = np.moveaxis(in_lanes.T, -1, 0)  # [set of lanes, lane, lag, bin]
                total += by_point.reshape(-1, *total.shape[1:])[:count]
        return values.ravel()[:count]
