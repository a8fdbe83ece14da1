"""The lanes' Cholesky factor of matrices that are too large for the processor's cache.

The columns are taken a strip at a time. Each strip is finished, and then taken out of all that lies
to its right, in tiles that do fit. The layouts are those of `lane_algebra`.
"""

from dawnsift.core import compiled
from dawnsift.core.units import Array
from dawnsift.gpr.solvers.lane_algebra import add_block, inverse_at, sweep
from dawnsift.gpr.solvers.simd import load, minus, splat, store

STRIP, TILE = 32, 16  # in panels


@compiled.kernel()
def _negate(out: Array, source: Array, at: int, count: int) -> None:
    for k in range(count):
        store(out, k, minus(splat(0.0), load(source, at + k)))


@compiled.kernel()
def factorise_and_whiten(
    matrix: Array, root: Array, count: int, panels: int, scratch: Array
) -> None:
    """Replace K by L, and the first `count` panels of a lower-triangular R by L^-1 R."""
    for start in range(0, panels, STRIP):
        stop = min(start + STRIP, panels)
        for i in range(start, panels):
            at = 8 * i * (i + 1) + 16 * start
            sweep(matrix, at, matrix, at, matrix, start, min(stop, i + 1), i)
        for column in range(min(count, stop)):
            first = max(start, column)
            at = inverse_at(column, panels) + 16 * (first - column)
            sweep(root, at, root, at, matrix, first, stop, -1)

        for tile in range(stop, panels, TILE):
            end, depth = min(tile + TILE, panels), 16 * (stop - start)
            for j in range(stop, end):
                _negate(scratch, matrix, 8 * j * (j + 1) + 16 * start, depth)
                for i in range(max(tile, j), end):
                    row = 8 * i * (i + 1)
                    add_block(matrix, row + 16 * j, matrix, row + 16 * start, scratch, 0, depth)
            for column in range(min(count, stop)):
                first, origin = max(start, column), inverse_at(column, panels) - 16 * column
                depth = 16 * (stop - first)
                _negate(scratch, root, origin + 16 * first, depth)
                for i in range(tile, end):
                    row = 8 * i * (i + 1) + 16 * first
                    add_block(root, origin + 16 * i, scratch, 0, matrix, row, depth)
