"""The log-likelihood of one night and its gradient, for a group of cells in each vector lane.

A group's columns Y enter through a lower-triangular R with R R^T = Y Y^T. If the mean is projected
out, K and Y are those of the differences from a reference channel, whose noise is the last.
"""

from typing import NamedTuple

import numpy as np

from dawnsift.core import compiled
from dawnsift.core.units import Array
from dawnsift.gpr.solvers.lane_algebra import (
    BLOCK,
    add_block,
    aligned,
    clear,
    four_zeros,
    inverse_at,
    invert,
    less_squares,
    load_four,
    log_pivots,
    place,
    store_four,
    sweep,
)
from dawnsift.gpr.solvers.lane_wide import factorise_and_whiten
from dawnsift.gpr.solvers.simd import load, minus, plus, plus_product, splat, store, times


class Lanes(NamedTuple):
    """The data of as many groups as there are lanes. Spare lanes repeat the last group."""

    lag: Array  # [channel, channel]: the number of each pair's lag
    reference_lag: Array  # [channel]: that of its lag to the reference channel, if there is one
    bins: Array  # [group]
    columns: Array  # [1, lane]: how many each group has
    noise: Array  # [channel, lane]
    root: Array  # from `pack_root`


class Workspace(NamedTuple):
    """Scratch arrays that the compiled loops reuse from one call to the next."""

    factor: Array
    panel: Array
    kernel: Array  # [lag, lane]
    diagonal: Array  # [channel, lane]
    shift: Array  # [channel, lane]
    white: Array
    inverse: Array

    @classmethod
    def of(cls, size: int, lags: int) -> "Workspace":
        """Allocate the arrays for matrices of `size` rows, and kernels of so many `lags`."""
        panels = -(-size // BLOCK)
        matrix = 8 * panels * (panels + 1)
        return cls(*map(aligned, (matrix, 16 * panels, lags, size, size, matrix, matrix)))


def pack_root(root: Array) -> Array:
    """Flatten a lower-triangular R into the order in which `_exponent` reads its columns."""
    padded = np.pad(root, (0, -len(root) % BLOCK))
    return np.concatenate([padded[c:, c : c + BLOCK].ravel() for c in range(0, len(padded), BLOCK)])


@compiled.kernel()
def _fill_panel(
    out: Array, panel: int, lag: Array, kernel: Array, diagonal: Array, shift: Array
) -> None:
    """Four rows of K, up to the diagonal block. Rows past the last channel are the identity's."""
    for row in range(BLOCK):
        i = BLOCK * panel + row
        if i < len(lag):
            own = load(shift, i)
            for j in range(i):
                store(out, 4 * j + row, minus(minus(load(kernel, lag[i, j]), own), load(shift, j)))
            store(out, 4 * i + row, minus(minus(load(diagonal, i), own), own))
        else:
            out[row : 4 * i : 4] = 0.0
            out[4 * i + row] = 1.0


@compiled.kernel()
def _prepare(kernels: Array, scale: float, data: Lanes, work: Workspace) -> None:
    """Lay out one point's `kernels` [lag, bin] and noise, for `_fill_panel`."""
    kernel, diagonal, shift, noise = work.kernel, work.diagonal, work.shift, data.noise
    size, used = len(data.lag), len(data.bins)
    for d in range(len(kernels)):
        for lane in range(used):
            kernel[d, lane] = kernels[d, data.bins[lane]]
    for i in range(size):
        store(diagonal, i, plus_product(load(kernel, 0), splat(scale), load(noise, i)))
    for i in range(len(data.reference_lag)):
        reference = plus_product(load(kernel, 0), splat(scale), load(noise, size))
        store(shift, i, plus_product(load(kernel, data.reference_lag[i]), splat(-0.5), reference))


@compiled.kernel()
def _exponent(kernels: Array, scale: float, data: Lanes, work: Workspace, keep: bool) -> float:
    """-(n ln det K + tr(K^-1 R R^T)) / 2 for n columns, summed over the groups.

    It leaves L in `work.factor` and, if asked to `keep` it, L^-1 R in `work.white`.
    """
    factor, panel_work, kernel, diagonal, shift, white, _ = work
    size, used = len(data.lag), len(data.bins)
    panels, total = (size + BLOCK - 1) // BLOCK, 0.0
    _prepare(kernels, scale, data, work)
    for panel in range(panels):
        _fill_panel(panel_work, panel, data.lag, kernel, diagonal, shift)
        sweep(factor, 8 * panel * (panel + 1), panel_work, 0, factor, 0, panel + 1, panel)
        for lane in range(used):
            total += data.columns[0, lane] * log_pivots(factor, panel, lane)
    squares = four_zeros()
    for panel in range(panels):
        sweep(panel_work, 0, data.root, inverse_at(panel, panels), factor, panel, panels, -1)
        for k in range(0, 16 * (panels - panel), 4):
            squares = less_squares(squares, load_four(panel_work, k))
        for row in range(BLOCK * panel, BLOCK * panels * keep):
            for column in range(BLOCK):
                value = load(panel_work, BLOCK * (row - BLOCK * panel) + column)
                store(white, place(row, BLOCK * panel + column), value)
    store_four(panel_work, 0, squares)
    for part in range(BLOCK):
        for lane in range(used):
            total += panel_work[part, lane] / 2
    return total


@compiled.kernel()
def exponents(kernels: Array, noise_scales: Array, data: Lanes, work: Workspace) -> Array:
    """ln L less its constant [point], summed over the groups in the lanes.

    `kernels` is the covariance [point, lag, bin] in the data's units, and `noise_scales` [point] is
    the factor on the noise variance. The result is NaN where K is not positive definite.
    """
    totals = np.empty(len(kernels))
    for point in range(len(kernels)):
        totals[point] = _exponent(kernels[point], noise_scales[point], data, work, False)
    return totals


@compiled.kernel()
def wide_exponents(kernels: Array, noise_scales: Array, data: Lanes, work: Workspace) -> Array:
    """Do as `exponents` does, for matrices that are too large for the processor's cache.

    It skips the columns of R that are zero: only as many as Y has are not.
    """
    factor, white, totals = work.factor, work.white, np.zeros(len(kernels))
    panels = (len(data.lag) + BLOCK - 1) // BLOCK
    count = min(int(data.columns.max() + BLOCK - 1) // BLOCK, panels)
    for point in range(len(kernels)):
        _prepare(kernels[point], noise_scales[point], data, work)
        for panel in range(panels):
            row = factor[8 * panel * (panel + 1) :]
            _fill_panel(row, panel, data.lag, work.kernel, work.diagonal, work.shift)
        for at in range(inverse_at(count, panels)):
            store(white, at, load(data.root, at))
        factorise_and_whiten(factor, white, count, panels, work.panel)
        squares = splat(0.0)
        for at in range(inverse_at(count, panels)):
            squares = plus_product(squares, load(white, at), load(white, at))
        store(work.panel, 0, squares)
        for lane in range(len(data.bins)):
            totals[point] -= work.panel[0, lane] / 2
            for panel in range(panels):
                totals[point] += data.columns[0, lane] * log_pivots(factor, panel, lane)
    return totals


@compiled.kernel()
def _half_of_g(data: Lanes, work: Workspace) -> None:
    """Leave Z = L^-1 in `work.inverse` and B in `work.white`, where G = Z^T B + B^T Z.

    G is Z^T (X X^T - n) Z for X = L^-1 R, so B is the lower half of X X^T - n, times Z.
    """
    factor, white, inverse, size = work.factor, work.white, work.inverse, len(data.lag)
    panels = (size + BLOCK - 1) // BLOCK
    invert(inverse, factor, np.arange(BLOCK * panels) < size)
    clear(factor, len(factor))
    for i in range(panels):
        row = 8 * i * (i + 1)
        for j in range(i + 1):
            add_block(factor, row + 16 * j, white, row, white, 8 * j * (j + 1), 16 * (j + 1))
    for i in range(BLOCK * panels):
        less_n = minus(load(factor, place(i, i)), load(data.columns, 0))
        store(factor, place(i, i), times(less_n, splat(0.5)))
        for j in range(i + 1, i - i % BLOCK + BLOCK):
            store(factor, place(i, j), splat(0.0))
    clear(white, len(white))
    for j in range(panels):
        at = inverse_at(j, panels)
        for i in range(j, panels):
            row = 8 * i * (i + 1) + 16 * j
            add_block(white, at + 16 * (i - j), inverse, at, factor, row, 16 * (i - j + 1))


@compiled.kernel()
def _sum_along_lags(data: Lanes, work: Workspace) -> None:
    """Leave the gradient by the kernel in `work.kernel`, and by the noise scale in `work.panel`."""
    white, inverse, block, sums, rows = (
        work.white,
        work.inverse,
        work.panel,
        work.kernel,
        work.diagonal,
    )
    size, by_scale = len(data.lag), splat(0.0)
    panels = (size + BLOCK - 1) // BLOCK
    clear(sums, len(sums))
    for p in range(panels):
        clear(block, 16 * (p + 1))
        for q in range(p + 1):
            own, other = inverse_at(p, panels), inverse_at(q, panels) + 16 * (p - q)
            add_block(block, 16 * q, inverse, own, white, other, 16 * (panels - p))
            add_block(block, 16 * q, white, own, inverse, other, 16 * (panels - p))
        for i in range(BLOCK * p, min(BLOCK * p + BLOCK, size)):
            # Any element off the diagonal stands for two of G's.
            row, lags = i % BLOCK, data.lag[i]
            total = load(block, BLOCK * i + row)
            store(sums, 0, plus_product(load(sums, 0), total, splat(0.5)))
            by_scale = plus_product(by_scale, times(total, splat(0.5)), load(data.noise, i))
            for j in range(i):
                value = load(block, BLOCK * j + row)
                store(sums, lags[j], plus(load(sums, lags[j]), value))
                store(rows, j, plus(load(rows, j), value))
                total = plus(total, value)
            store(rows, i, total)
    # Every difference also holds the reference channel.
    for i in range(len(data.reference_lag)):
        lag, half = data.reference_lag[i], times(load(rows, i), splat(0.5))
        store(sums, lag, minus(load(sums, lag), load(rows, i)))
        store(sums, 0, plus(load(sums, 0), half))
        by_scale = plus_product(by_scale, half, load(data.noise, size))
    store(block, 0, by_scale)


@compiled.kernel()
def with_gradients(
    kernels: Array,
    noise_scales: Array,
    data: Lanes,
    work: Workspace,
    by_kernel: Array,
    by_scale: Array,
) -> Array:
    """Do as `exponents` does, and also accumulate the gradients of its result.

    They are added to `by_kernel` [point, lag, bin] and `by_scale` [point].
    """
    totals = np.empty(len(kernels))
    for point in range(len(kernels)):
        totals[point] = _exponent(kernels[point], noise_scales[point], data, work, True)
        _half_of_g(data, work)
        _sum_along_lags(data, work)
        for lane in range(len(data.bins)):
            by_scale[point] += work.panel[0, lane]
            for d in range(kernels.shape[1]):
                by_kernel[point, d, data.bins[lane]] += work.kernel[d, lane]
    return totals
