"""Polynomials that approximate smooth functions, such as of time, frequency or w."""

import itertools
import math

import numpy as np
from numpy.polynomial import chebyshev

from dawnsift.core.units import Array


def terms_needed(swing: float, accuracy: float) -> int:
    """How many terms of the Taylor series of exp(i `swing`) come before one below `accuracy`.

    `swing` is in radians. The Chebyshev series of exp(i a x), for x from -1 to 1, falls off as the
    Taylor series of exp(i a / 2) does, so for that series pass a / 2.
    """
    return next(
        count
        for count in itertools.count(1)
        if count * math.log(swing + 1e-30) - math.lgamma(count + 1) < math.log(accuracy)
    )


def tents(nodes: Array, points: Array) -> Array:
    """The weights [node, ...] that interpolate linearly from `nodes` [node] to `points` [...].

    The nodes must ascend. Beyond the first and the last, the interpolated function is constant.
    """
    return np.array([np.interp(points, nodes, unit) for unit in np.eye(len(nodes))])


def from_nodes(count: int, x: Array) -> Array:
    """The weights [point, node] of polynomial interpolation from Chebyshev nodes to `x` [point].

    The nodes are `chebpts1(count)`, and `x` must lie between -1 and 1.
    """
    at_nodes = chebyshev.chebvander(chebyshev.chebpts1(count), count - 1)
    return np.asarray(chebyshev.chebvander(x, count - 1) @ np.linalg.inv(at_nodes))


def _gram_polynomials(samples: int, count: int) -> tuple[Array, Array]:
    """Gauss's nodes for a sum over samples, and [degree, node] of its orthonormal polynomials.

    The values come multiplied by the root of each node's weight (Golub and Welsch 1969).
    """
    degree = np.arange(1.0, count)
    beside = degree * np.sqrt((samples**2 - degree**2) / (16 * degree**2 - 4))
    nodes, values = np.linalg.eigh(np.diag(beside, -1))
    return nodes + (samples - 1) / 2, values * np.sign(values[0])


def gauss_rule(samples: int, count: int) -> tuple[Array, Array]:
    """A Gaussian quadrature rule that replaces a sum over 0, 1 ... `samples` - 1 by `count` terms.

    It is exact for any polynomial whose degree is less than 2 `count`.

    Returns
    -------
    positions : array [count]
        Fractional sample numbers.
    weights : array [count]
        They add up to `samples`.
    """
    nodes, values = _gram_polynomials(samples, count)
    return nodes, samples * values[0] ** 2


def onto_gauss_nodes(samples: int, count: int) -> Array:
    """The weights [node, sample] that reduce evenly spaced samples to the nodes of `gauss_rule`.

    They give the values at the nodes of the samples' least-squares polynomial of `count` terms.
    Multiplied by any polynomial of as many terms and summed by the rule, those values give the same
    total as the samples do.
    """
    few, every = (_gram_polynomials(samples, size)[1] for size in (count, samples))
    return np.asarray((few / few[0]).T @ every[:count] / np.sqrt(samples))
