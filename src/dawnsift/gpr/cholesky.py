"""The Gaussian log-likelihood of a scatter matrix R R^T, for a bin in each vector lane.

With K = L L^T, both L and X = L^-1 R come from one recurrence: a row of L, or a column of X, is
its right-hand side less its products with the earlier rows of L. Rows are stored in panels of four,
as [panel, column, row, lane], and worked on in 4 x 4 blocks that stay in registers.
"""

from typing import Any

import numba
import numpy as np

from dawnsift import compiled
from dawnsift.gpr.lanes import WIDTH, inverse_root, load, minus, minus_product, store, times
from dawnsift.units import Array

BLOCK = 4
_inline = numba.njit(inline="always")


def aligned(*shape: int) -> Array:
    """Zeros of shape [..., lane], with no vector across two cache lines."""
    count = int(np.prod(shape)) * WIDTH
    buffer = np.zeros(count + 8)
    return buffer[-buffer.ctypes.data % 64 // 8 :][:count].reshape(*shape, WIDTH)


def pack_root(root: Array) -> Array:
    """A lower-triangular R, in the order in which `log_likelihoods` reads its columns."""
    padded = np.pad(root, (0, -len(root) % BLOCK))
    return np.concatenate([padded[c:, c : c + BLOCK].ravel() for c in range(0, len(padded), BLOCK)])


def workspace(size: int, lags: int) -> tuple[Array, Array, Array, Array, Array]:
    """The scratch arrays of `log_likelihoods`, for matrices of this size."""
    panels = -(-size // BLOCK)
    factor = aligned(8 * panels * (panels + 1))
    return factor, aligned(16 * panels), aligned(lags), aligned(size), aligned(size)


@_inline
def _column(array: Array, at: int) -> Any:
    return load(array, at), load(array, at + 1), load(array, at + 2), load(array, at + 3)


@_inline
def _put(array: Array, at: int, column: Any) -> None:
    store(array, at, column[0])
    store(array, at + 1, column[1])
    store(array, at + 2, column[2])
    store(array, at + 3, column[3])


@_inline
def _less(column: Any, other: Any, factor: Any) -> Any:
    return (
        minus_product(column[0], other[0], factor),
        minus_product(column[1], other[1], factor),
        minus_product(column[2], other[2], factor),
        minus_product(column[3], other[3], factor),
    )


@_inline
def _scaled(column: Any, factor: Any) -> Any:
    a, b, c, d = column
    return times(a, factor), times(b, factor), times(c, factor), times(d, factor)


@compiled.kernel()
def _sweep(
    out: Array, at: int, side: Array, side_at: int, factor: Array, first: int, stop: int, own: int
) -> None:
    """Blocks `first` to `stop` of one panel, from `side[side_at:]` into `out[at:]`.

    Block `own` is on the diagonal of L, where one over each pivot is stored in its place.
    """
    for block in range(first, stop):
        done = 16 * (block - first)
        c0, c1 = _column(side, side_at + done), _column(side, side_at + done + 4)
        c2, c3 = _column(side, side_at + done + 8), _column(side, side_at + done + 12)
        row = 8 * block * (block + 1) + 16 * first
        for k in range(0, done, 4):
            left = _column(out, at + k)
            c0 = _less(c0, left, load(factor, row + k))
            c1 = _less(c1, left, load(factor, row + k + 1))
            c2 = _less(c2, left, load(factor, row + k + 2))
            c3 = _less(c3, left, load(factor, row + k + 3))
        corner, here = row + done, at + done
        pivot = inverse_root(c0[0]) if block == own else load(factor, corner)
        c0 = _scaled(c0, pivot)
        _put(out, here, c0)
        c1 = _less(c1, c0, load(factor, corner + 1))
        c2 = _less(c2, c0, load(factor, corner + 2))
        c3 = _less(c3, c0, load(factor, corner + 3))
        second = inverse_root(c1[1]) if block == own else load(factor, corner + 5)
        c1 = _scaled(c1, second)
        _put(out, here + 4, c1)
        c2 = _less(c2, c1, load(factor, corner + 6))
        c3 = _less(c3, c1, load(factor, corner + 7))
        third = inverse_root(c2[2]) if block == own else load(factor, corner + 10)
        c2 = _scaled(c2, third)
        _put(out, here + 8, c2)
        c3 = _less(c3, c2, load(factor, corner + 11))
        fourth = inverse_root(c3[3]) if block == own else load(factor, corner + 15)
        _put(out, here + 12, _scaled(c3, fourth))
        if block == own:
            store(out, here, pivot)
            store(out, here + 5, second)
            store(out, here + 10, third)
            store(out, here + 15, fourth)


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
def log_likelihoods(
    kernels: Array,
    noise_scales: Array,
    data: tuple[Array, Array, Array, Array, Array],
    work: tuple[Array, Array, Array, Array, Array],
) -> Array:
    """-(columns log det K + tr(K^-1 R R^T)) / 2, summed over bins, for each point.

    `kernels` is [point, lag, bin] and `noise_scales` [point]. `data` holds the lags [channel,
    channel], the lags to a reference channel, and by group of lanes the noise, the roots and
    the numbers of columns. If there is a reference channel, K is the covariance of the
    differences from it, and its noise is the last. The result is NaN where K is not positive.
    """
    lag, reference_lag, noises, roots, columns = data
    factor, panel_work, kernel, diagonal, shift = work
    size, panels, bins = len(lag), (len(lag) + BLOCK - 1) // BLOCK, kernels.shape[2]
    totals = np.zeros(len(kernels))
    sums = np.zeros((1, WIDTH))
    for group in range(len(roots)):
        noise, root, used = noises[group], roots[group], min(WIDTH, bins - group * WIDTH)
        for point in range(len(kernels)):
            scale = noise_scales[point]
            for d in range(kernels.shape[1]):
                for lane in range(used):
                    kernel[d, lane] = kernels[point, d, group * WIDTH + lane]
            for i in range(size):
                for lane in range(WIDTH):
                    diagonal[i, lane] = kernel[0, lane] + scale * noise[i, lane]
            for i in range(len(reference_lag)):
                for lane in range(WIDTH):
                    reference = kernel[0, lane] + scale * noise[size, lane]
                    shift[i, lane] = kernel[reference_lag[i], lane] - reference / 2
            for panel in range(panels):
                _fill_panel(panel_work, panel, lag, kernel, diagonal, shift)
                at = 8 * panel * (panel + 1)
                _sweep(factor, at, panel_work, 0, factor, 0, panel + 1, panel)
                for lane in range(used):
                    corner = at + 16 * panel
                    pivots = factor[corner, lane] * factor[corner + 5, lane]
                    pivots *= factor[corner + 10, lane] * factor[corner + 15, lane]
                    totals[point] += columns[group * WIDTH + lane] * np.log(pivots)
            sums[:] = 0.0
            squares, start = _zeros(sums), 0
            for panel in range(panels):
                _sweep(panel_work, 0, root, start, factor, panel, panels, -1)
                for k in range(0, 16 * (panels - panel), 4):
                    squares = _less_squares(squares, _column(panel_work, k))
                start += 16 * (panels - panel)
            for part in squares:
                store(sums, 0, part)
                totals[point] += sums[0, :used].sum() / 2
    return totals


@_inline
def _zeros(zero: Array) -> Any:
    return load(zero, 0), load(zero, 0), load(zero, 0), load(zero, 0)


@_inline
def _less_squares(total: Any, column: Any) -> Any:
    return (
        minus_product(total[0], column[0], column[0]),
        minus_product(total[1], column[1], column[1]),
        minus_product(total[2], column[2], column[2]),
        minus_product(total[3], column[3], column[3]),
    )
