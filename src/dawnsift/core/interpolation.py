"""Polynomials that stand in for smooth functions, such as of time, frequency or w."""

import itertools
import math

import numpy as np
from numpy.polynomial import chebyshev

from dawnsift.core.units import Array


def terms_needed(swing: float, accuracy: float) -> int:
    """The first power whose term in the series of exp(i swing) is below the accuracy.

    Chebyshev's series of exp(i a x), for x from -1 to 1, falls off as that of exp(i a / 2).
    """
    return next(
        count
        for count in itertools.count(1)
        if count * math.log(swing + 1e-30) - math.lgamma(count + 1) < math.log(accuracy)
    )


def tents(nodes: Array, points: Array) -> Array:
    """Weights [node, ...] of linear interpolation to the points, level beyond the ends."""
    return np.array([np.interp(points, nodes, unit) for unit in np.eye(len(nodes))])


def from_nodes(count: int, x: Array) -> Array:
    """Weights [x, node] that interpolate from `chebpts1(count)`, for x from -1 to 1."""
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
    """Positions and weights that sum a polynomial of degree < 2 `count` over 0, 1 ... samples - 1."""
    nodes, values = _gram_polynomials(samples, count)
    return nodes, samples * values[0] ** 2


def onto_gauss_nodes(samples: int, count: int) -> Array:
    """Weights [node, sample] that give the least-squares polynomial of `count` terms at the nodes.

    In a product with any polynomial of as many terms, it sums to what the samples themselves do.
    """
    few, every = (_gram_polynomials(samples, size)[1] for size in (count, samples))
    return np.asarray((few / few[0]).T @ every[:count] / np.sqrt(samples))
