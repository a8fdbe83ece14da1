"""Operations on several small matrices at once, one in each lane of the processor's vectors.

With K = L L^T, both L and X = L^-1 R come from one recurrence: a row of L, or a column of X, is
its right-hand side less its products with the earlier rows of L. All work is on 4 x 4 blocks that
stay in registers. Arrays are flat lists of vectors, in one of three layouts:

- A symmetric or lower-triangular matrix has panels of four rows: [panel, column, row, lane].
- L^-1 has panels of four columns, each from its diagonal block down: [panel, row, column, lane].
- Data, and square matrices, have whole panels of four columns: [panel, row, column, lane].
"""

from typing import Any

import numba
import numpy as np

from dawnsift.core import compiled
from dawnsift.core.units import Array
from dawnsift.gpr.solvers.simd import (
    WIDTH,
    inverse_root,
    load,
    minus_product,
    plus_product,
    splat,
    store,
    times,
)

BLOCK = 4
# AVX-512 has 32 registers. With the 16 of AVX2, a block's sums are done two columns at a time.
BLOCK_FITS_REGISTERS = WIDTH == 8
inline = numba.njit(inline="always")


def aligned(*shape: int) -> Array:
    """Zeros of shape [..., lane], with no vector across two cache lines."""
    count = int(np.prod(shape)) * WIDTH
    buffer = np.zeros(count + 8)
    return buffer[-buffer.ctypes.data % 64 // 8 :][:count].reshape(*shape, WIDTH)


@inline
def load_four(array: Array, at: int) -> Any:
    """Read four consecutive vectors, which are one column of a block."""
    return load(array, at), load(array, at + 1), load(array, at + 2), load(array, at + 3)


@inline
def store_four(array: Array, at: int, column: Any) -> None:
    """Write one column of a block as four consecutive vectors."""
    store(array, at, column[0])
    store(array, at + 1, column[1])
    store(array, at + 2, column[2])
    store(array, at + 3, column[3])


@inline
def _less(column: Any, other: Any, factor: Any) -> Any:
    return (
        minus_product(column[0], other[0], factor),
        minus_product(column[1], other[1], factor),
        minus_product(column[2], other[2], factor),
        minus_product(column[3], other[3], factor),
    )


@inline
def _scaled(column: Any, factor: Any) -> Any:
    a, b, c, d = column
    return times(a, factor), times(b, factor), times(c, factor), times(d, factor)


@compiled.kernel()
def sweep(
    out: Array, at: int, side: Array, side_at: int, factor: Array, first: int, stop: int, own: int
) -> None:
    """Run the recurrence over blocks `first` to `stop` of one panel.

    The right-hand side is read from `side[side_at:]`, and the result goes into `out[at:]`. `factor`
    holds L. Block `own` is on the diagonal of L, where one over each pivot is stored in its place;
    `own` is -1 if the panel is not one of L's.
    """
    for block in range(first, stop):
        done = 16 * (block - first)
        c0, c1 = load_four(side, side_at + done), load_four(side, side_at + done + 4)
        c2, c3 = load_four(side, side_at + done + 8), load_four(side, side_at + done + 12)
        row = 8 * block * (block + 1) + 16 * first
        for k in range(0, done, 4):
            left = load_four(out, at + k)
            c0 = _less(c0, left, load(factor, row + k))
            c1 = _less(c1, left, load(factor, row + k + 1))
            if BLOCK_FITS_REGISTERS:
                c2 = _less(c2, left, load(factor, row + k + 2))
                c3 = _less(c3, left, load(factor, row + k + 3))
        for k in range(0, 0 if BLOCK_FITS_REGISTERS else done, 4):
            left = load_four(out, at + k)
            c2 = _less(c2, left, load(factor, row + k + 2))
            c3 = _less(c3, left, load(factor, row + k + 3))
        corner, here = row + done, at + done
        pivot = inverse_root(c0[0]) if block == own else load(factor, corner)
        c0 = _scaled(c0, pivot)
        store_four(out, here, c0)
        c1 = _less(c1, c0, load(factor, corner + 1))
        c2 = _less(c2, c0, load(factor, corner + 2))
        c3 = _less(c3, c0, load(factor, corner + 3))
        second = inverse_root(c1[1]) if block == own else load(factor, corner + 5)
        c1 = _scaled(c1, second)
        store_four(out, here + 4, c1)
        c2 = _less(c2, c1, load(factor, corner + 6))
        c3 = _less(c3, c1, load(factor, corner + 7))
        third = inverse_root(c2[2]) if block == own else load(factor, corner + 10)
        c2 = _scaled(c2, third)
        store_four(out, here + 8, c2)
        c3 = _less(c3, c2, load(factor, corner + 11))
        fourth = inverse_root(c3[3]) if block == own else load(factor, corner + 15)
        store_four(out, here + 12, _scaled(c3, fourth))
        if block == own:
            store(out, here, pivot)
            store(out, here + 5, second)
            store(out, here + 10, third)
            store(out, here + 15, fourth)


@inline
def log_pivots(factor: Array, panel: int, lane: int) -> Any:
    """One panel's part of -(ln det K) / 2, in one lane."""
    corner = 8 * panel * (panel + 1) + 16 * panel
    pivots = factor[corner, lane] * factor[corner + 5, lane]
    return np.log(pivots * (factor[corner + 10, lane] * factor[corner + 15, lane]))


@inline
def four_zeros() -> Any:
    """Four vectors of zeros, to start the running sums of `less_squares`."""
    return splat(0.0), splat(0.0), splat(0.0), splat(0.0)


@inline
def less_squares(total: Any, column: Any) -> Any:
    """Subtract the square of each of four vectors from its own running sum."""
    return (
        minus_product(total[0], column[0], column[0]),
        minus_product(total[1], column[1], column[1]),
        minus_product(total[2], column[2], column[2]),
        minus_product(total[3], column[3], column[3]),
    )


@inline
def place(row: int, column: int) -> int:
    """The index of the vector that stores an element of a matrix's lower triangle."""
    panel = row // BLOCK
    return 8 * panel * (panel + 1) + BLOCK * column + row % BLOCK


@inline
def _more(column: Any, other: Any, factor: Any) -> Any:
    return (
        plus_product(column[0], other[0], factor),
        plus_product(column[1], other[1], factor),
        plus_product(column[2], other[2], factor),
        plus_product(column[3], other[3], factor),
    )


@compiled.kernel()
def add_block(
    out: Array, at: int, left: Array, left_at: int, right: Array, right_at: int, count: int
) -> None:
    """Add to a 4 x 4 block the products of two panels, over `count` of their vectors."""
    c0, c1 = load_four(out, at), load_four(out, at + 4)
    c2, c3 = load_four(out, at + 8), load_four(out, at + 12)
    for k in range(0, count, 4):
        column = load_four(left, left_at + k)
        c0 = _more(c0, column, load(right, right_at + k))
        c1 = _more(c1, column, load(right, right_at + k + 1))
        if BLOCK_FITS_REGISTERS:
            c2 = _more(c2, column, load(right, right_at + k + 2))
            c3 = _more(c3, column, load(right, right_at + k + 3))
    for k in range(0, 0 if BLOCK_FITS_REGISTERS else count, 4):
        column = load_four(left, left_at + k)
        c2 = _more(c2, column, load(right, right_at + k + 2))
        c3 = _more(c3, column, load(right, right_at + k + 3))
    store_four(out, at, c0)
    store_four(out, at + 4, c1)
    store_four(out, at + 8, c2)
    store_four(out, at + 12, c3)


@compiled.kernel()
def clear(array: Array, count: int) -> None:
    """Set the first `count` vectors to zero."""
    for at in range(count):
        store(array, at, splat(0.0))


@compiled.kernel()
def make_identity(matrix: Array, held: Array) -> None:
    """Put the identity's row and column in place of each channel that is not held."""
    for i in range(len(held)):
        if not held[i]:
            for j in range(len(held)):
                store(matrix, place(max(i, j), min(i, j)), splat(1.0 * (i == j)))


@compiled.kernel()
def factorise(matrix: Array, panels: int) -> Array:
    """Replace K by its Cholesky factor L, and give -(ln det K) / 2 for each lane."""
    total = np.zeros(WIDTH)
    for panel in range(panels):
        at = 8 * panel * (panel + 1)
        sweep(matrix, at, matrix, at, matrix, 0, panel + 1, panel)
        for lane in range(WIDTH):
            total[lane] += log_pivots(matrix, panel, lane)
    return total


@compiled.kernel()
def whiten(columns: Array, count: int, factor: Array, panels: int) -> Array:
    """Replace `count` panels of columns y by x = L^-1 y, and give -x^T x / 2 for each lane."""
    squares, sums = four_zeros(), np.zeros((BLOCK, WIDTH))
    for at in range(0, 16 * panels * count, 16 * panels):
        sweep(columns, at, columns, at, factor, 0, panels, -1)
        for k in range(at, at + 16 * panels, 4):
            squares = less_squares(squares, load_four(columns, k))
    store_four(sums, 0, squares)
    return np.asarray(sums.sum(axis=0) / 2)


@inline
def inverse_at(panel: int, panels: int) -> int:
    """Where a panel of the columns of L^-1 starts. Each is stored from its diagonal block down."""
    return 8 * panel * (2 * panels + 1 - panel)


@compiled.kernel()
def invert(inverse: Array, factor: Array, held: Array) -> None:
    """Write L^-1 into `inverse`, with zeros in the columns of the channels that are not `held`."""
    panels = len(held) // BLOCK
    clear(inverse, inverse_at(panels, panels))
    for panel in range(panels):
        at = inverse_at(panel, panels)
        for i in range(BLOCK):
            store(inverse, at + 5 * i, splat(1.0 * held[BLOCK * panel + i]))
        sweep(inverse, at, inverse, at, factor, panel, panels, -1)


@compiled.kernel()
def add_inverse(total: Array, inverse: Array, panels: int) -> None:
    """Add K^-1 = L^-T L^-1 to a matrix."""
    for i in range(panels):
        left_at, count = inverse_at(i, panels), 16 * (panels - i)
        for j in range(i + 1):
            right_at = inverse_at(j, panels) + 16 * (i - j)
            add_block(total, 8 * i * (i + 1) + 16 * j, inverse, left_at, inverse, right_at, count)


@compiled.kernel()
def add_solved(total: Array, white: Array, count: int, inverse: Array, panels: int) -> None:
    """Add K^-1 y = L^-T x to `count` panels of columns."""
    for start in range(0, 16 * panels * count, 16 * panels):
        for i in range(panels):
            at, own = start + 16 * i, inverse_at(i, panels)
            add_block(total, at, white, at, inverse, own, 16 * (panels - i))


@compiled.kernel()
def spread(out: Array, values: Array) -> None:
    """Copy each of the `values` into every lane of one vector of `out`."""
    flat = values.ravel()
    for at in range(len(flat)):
        store(out, at, splat(flat[at]))
