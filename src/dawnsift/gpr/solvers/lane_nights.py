"""The log-likelihood of one group's nights and its gradient, for a point in each vector lane.

The algebra is that of `solvers.process`, in the layouts of `lane_algebra`. A channel that a night
lacks is a row of the identity in its covariance, and a row of zeros in what is solved for.
"""

from typing import NamedTuple

import numpy as np

from dawnsift.core import compiled
from dawnsift.core.units import Array
from dawnsift.gpr.solvers.lane_algebra import (
    BLOCK,
    add_block,
    add_inverse,
    add_solved,
    aligned,
    clear,
    factorise,
    inverse_at,
    invert,
    make_identity,
    place,
    spread,
    whiten,
)
from dawnsift.gpr.solvers.simd import WIDTH, load, minus, plus, plus_product, splat, store, times


class Kernels(NamedTuple):
    """The covariances at as many points as there are lanes, or the gradient by them."""

    coherent: Array  # [lag, lane]
    incoherent: Array  # [lag, lane]
    noise_scale: Array  # [1, lane]


class Group(NamedTuple):
    """One group's data, which all the lanes share."""

    lag: Array  # [channel, channel]: the number of each pair's lag
    noise: Array  # [night, channel]
    rough: Array  # a rough mean, which is the first night where that is held, as [panel, channel, column]
    offsets: Array  # each night's data less that, as [night, panel, channel, column]
    column_count: int
    centred: bool


class Workspace(NamedTuple):
    """Scratch arrays: symmetric matrices, square ones, and sets of columns."""

    precisions: Array  # each night's A_n^-1, which only the gradient needs to keep
    matrix: Array
    inverse: Array
    precision: Array
    error: Array
    first_square: Array
    second_square: Array
    third_square: Array
    columns: Array
    weighted: Array
    shift: Array

    @classmethod
    def of(cls, nights: int, channels: int, columns: int) -> "Workspace":
        """Allocate the arrays for groups of up to so many nights, channels and columns."""
        panels = -(-channels // BLOCK)
        matrix, square = 8 * panels * (panels + 1), 16 * panels**2
        sizes = [matrix] * 4 + [square] * 3 + [16 * panels * -(-columns // BLOCK)] * 3
        return cls(aligned(nights, matrix), *map(aligned, sizes))


@compiled.kernel()
def _take_differences(matrix: Array, columns: Array, count: int, size: int, panels: int) -> None:
    """Do as `solvers.mean.differences` does. The last channel's columns become zeros."""
    last = size - 1
    corner = load(matrix, place(last, last))
    for i in range(last):
        own = minus(load(matrix, place(last, i)), corner)
        for j in range(i + 1):
            both = plus(own, load(matrix, place(last, j)))
            store(matrix, place(i, j), minus(load(matrix, place(i, j)), both))
    for start in range(0, 16 * panels * count, 16 * panels):
        for column in range(BLOCK):
            reference = load(columns, start + BLOCK * last + column)
            for at in range(start + column, start + BLOCK * size, BLOCK):
                store(columns, at, minus(load(columns, at), reference))


@compiled.kernel()
def _combine(out: Array, a: float, first: Array, b: float, second: Array, count: int) -> None:
    """out = a first + b second, over `count` vectors."""
    for at in range(count):
        scaled = times(splat(a), load(first, at))
        store(out, at, plus_product(scaled, splat(b), load(second, at)))


@compiled.kernel()
def _fill(matrix: Array, kernel: Array, lag: Array) -> None:
    for i in range(len(lag)):
        for j in range(i + 1):
            store(matrix, place(i, j), load(kernel, lag[i, j]))


@compiled.kernel()
def _add_to(total: Array, factor: float, part: Array) -> None:
    for lane in range(WIDTH):
        total[lane] += factor * part[lane]


@compiled.kernel()
def exponents(kernels: Kernels, data: Group, work: Workspace, keep: bool) -> Array:
    """ln L less its constant, for the point in each lane.

    That is -(ln det K + y^T K^-1 y) / 2, summed over the columns y. It is NaN where K is not
    positive definite. If `keep` is set, each night's precision stays in the workspace, so that
    `add_gradients` can follow.
    """
    matrix, inverse, precision = work.matrix, work.inverse, work.precision
    columns, weighted, n = work.columns, work.weighted, float(data.column_count)
    size, count, panels = len(data.lag), len(data.rough), data.rough.shape[1] // BLOCK
    held, total, stored = (
        np.zeros(BLOCK * panels, np.bool_),
        np.zeros(WIDTH),
        inverse_at(panels, panels),
    )

    # Sum P and A_n^-1 y_n over the nights.
    clear(precision, stored)
    clear(weighted, data.rough.size)
    for night in range(len(data.noise)):
        _fill(matrix, kernels.incoherent, data.lag)
        for i in range(size):
            held[i] = np.isfinite(data.noise[night, i])
            thermal = times(load(kernels.noise_scale, 0), splat(data.noise[night, i]))
            store(matrix, place(i, i), plus(load(kernels.incoherent, 0), thermal))
        make_identity(matrix, held)
        _add_to(total, n, factorise(matrix, panels))
        invert(inverse, matrix, held)
        if night:
            spread(columns, data.offsets[night])
            _add_to(total, 1.0, whiten(columns, count, matrix, panels))
            add_solved(weighted, columns, count, inverse, panels)
        if keep:
            clear(work.precisions[night], stored)
            add_inverse(work.precisions[night], inverse, panels)
            _combine(precision, 1.0, precision, 1.0, work.precisions[night], stored)
        else:
            add_inverse(precision, inverse, panels)

    # The nights' mean m, and its covariance K + P^-1.
    for i in range(size):
        held[i] = True
    make_identity(precision, held)
    _add_to(total, n, factorise(precision, panels))
    _add_to(total, -1.0, whiten(weighted, count, precision, panels))
    invert(inverse, precision, held)
    spread(columns, data.rough)
    add_solved(columns, weighted, count, inverse, panels)
    clear(matrix, stored)
    _fill(matrix, kernels.coherent, data.lag)
    add_inverse(matrix, inverse, panels)

    # The likelihood of m.
    if data.centred:
        _take_differences(matrix, columns, count, size, panels)
        held[size - 1] = False
    make_identity(matrix, held)
    _add_to(total, n, factorise(matrix, panels))
    _add_to(total, 1.0, whiten(columns, count, matrix, panels))
    return total


@compiled.kernel()
def _undo_differences(matrix: Array, columns: Array, count: int, size: int, panels: int) -> None:
    """Do as `solvers.mean.undifferenced` does, in place of a last channel of zeros."""
    last = size - 1
    for i in range(size):
        total = splat(0.0)
        for j in range(last):
            total = minus(total, load(matrix, place(max(i, j), min(i, j))))
        store(matrix, place(last, i), total)
    for start in range(0, 16 * panels * count, 16 * panels):
        for column in range(start, start + BLOCK):
            total = splat(0.0)
            for at in range(column, start + BLOCK * last, BLOCK):
                total = minus(total, load(columns, at))
            store(columns, column + BLOCK * last, total)


@compiled.kernel()
def _to_square(square: Array, matrix: Array, panels: int) -> None:
    for panel in range(panels):
        for i in range(BLOCK * panels):
            for j in range(BLOCK * panel, BLOCK * panel + BLOCK):
                value = load(matrix, place(max(i, j), min(i, j)))
                store(square, 16 * panels * panel + BLOCK * i + j % BLOCK, value)


@compiled.kernel()
def _multiply(out: Array, square: Array, columns: Array, count: int, panels: int) -> None:
    """out = a symmetric square matrix times `count` panels of columns."""
    depth = 16 * panels
    clear(out, depth * count)
    for at in range(0, depth * count, depth):
        for i in range(panels):
            add_block(out, at + 16 * i, columns, at, square, depth * i, depth)


@compiled.kernel()
def _add_product(matrix: Array, left: Array, right: Array, depth: int, panels: int) -> None:
    """Add left^T right, which is symmetric. Each of their panels has `depth` vectors."""
    for i in range(panels):
        for j in range(i + 1):
            add_block(matrix, 8 * i * (i + 1) + 16 * j, left, depth * i, right, depth * j, depth)


@compiled.kernel()
def _add_scatter(matrix: Array, columns: Array, count: int, panels: int, scratch: Array) -> None:
    """Add Y Y^T, for `count` panels of columns Y."""
    for column in range(BLOCK * count):
        at = 16 * panels * (column // BLOCK) + column % BLOCK
        for i in range(BLOCK * panels):
            transposed = 16 * count * (i // BLOCK) + BLOCK * column + i % BLOCK
            store(scratch, transposed, load(columns, at + BLOCK * i))
    _add_product(matrix, scratch, scratch, 16 * count, panels)


@compiled.kernel()
def _add_lag_sums(sums: Array, matrix: Array, lag: Array) -> None:
    """Add half of a symmetric matrix's sum at each lag."""
    for i in range(len(lag)):
        for j in range(i):
            store(sums, lag[i, j], plus(load(sums, lag[i, j]), load(matrix, place(i, j))))
        store(sums, 0, plus_product(load(sums, 0), splat(0.5), load(matrix, place(i, i))))


@compiled.kernel()
def add_gradients(gradient: Kernels, data: Group, work: Workspace) -> None:
    """Add the gradient of the last `exponents`, from what that left in the workspace.

    The formulas are those of `solvers.lapack`.
    """
    own, matrix, inverse, precision, error, first, second, third, columns, solved, shift = work
    size, count, panels = len(data.lag), len(data.rough), data.rough.shape[1] // BLOCK
    n, stored, values = float(data.column_count), inverse_at(panels, panels), data.rough.size

    # P^-1, and the nights' mean less the rough one. Then the mean's inverse covariance.
    clear(error, stored)
    add_inverse(error, inverse, panels)
    clear(shift, values)
    add_solved(shift, solved, count, inverse, panels)
    invert(inverse, matrix, np.arange(BLOCK * panels) < size - data.centred)
    clear(precision, stored)
    add_inverse(precision, inverse, panels)
    clear(solved, values)
    add_solved(solved, columns, count, inverse, panels)
    if data.centred:
        _undo_differences(precision, solved, count, size, panels)
    _combine(matrix, -n, precision, 0.0, precision, stored)
    _add_scatter(matrix, solved, count, panels, columns)
    _add_lag_sums(gradient.coherent, matrix, data.lag)

    # The sky's conditional mean goes into `shift`, and n times its covariance into `error`.
    _to_square(first, error, panels)
    _to_square(second, precision, panels)
    _multiply(columns, first, solved, count, panels)
    _combine(shift, 1.0, shift, -1.0, columns, values)
    _multiply(third, second, first, panels, panels)
    clear(matrix, stored)
    _add_product(matrix, first, third, 16 * panels, panels)
    _combine(error, n, error, -n, matrix, stored)

    for night in range(len(data.noise)):
        spread(columns, data.offsets[night])
        _combine(columns, 1.0, columns, -1.0, shift, values)
        _combine(matrix, 1.0, error, 0.0, error, stored)
        _add_scatter(matrix, columns, count, panels, solved)
        _to_square(first, own[night], panels)
        _to_square(second, matrix, panels)
        _multiply(third, second, first, panels, panels)
        _combine(matrix, -n, own[night], 0.0, own[night], stored)
        _add_product(matrix, first, third, 16 * panels, panels)
        _add_lag_sums(gradient.incoherent, matrix, data.lag)
        for i in range(size):
            if np.isfinite(data.noise[night, i]):
                part = times(load(matrix, place(i, i)), splat(data.noise[night, i] / 2))
                store(gradient.noise_scale, 0, plus(load(gradient.noise_scale, 0), part))
