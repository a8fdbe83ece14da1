"""Importance weights."""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import logsumexp

from dawnsift.sampling.result import Result, effective_size
from dawnsift.units import Array

LEAST_KEPT = 0.85  # of the weight, once it is capped


class NotConverged(Exception):
    """Importance sampling cannot vouch for its result."""


def normalised(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights / weights.sum())


def largest_power(log_weights: Array, size: float, most: float) -> float:
    """The largest power, up to `most`, that leaves the weights this effective size."""

    def surplus(log_power: float) -> float:
        return effective_size(normalised(np.exp(log_power) * log_weights)) - size

    if not np.isfinite(log_weights).any() or surplus(-100) <= 0:
        raise NotConverged("the likelihood rejects nearly all of the points")
    if surplus(np.log(most)) >= 0:
        return most
    return float(np.exp(brentq(surplus, -100, np.log(most), xtol=0.01)))


def weighed(points: Array, log_like: Array, log_weights: Array) -> Result:
    """The evidence and the posterior, from draws and their ln(likelihood / proposal)."""
    weights = normalised(log_weights)
    log_z = float(logsumexp(log_weights) - np.log(len(points)))
    error = float(np.sqrt(max(0.0, 1 / effective_size(weights) - 1 / len(points))))
    kept = weights > 1e-6 * weights.max()
    return Result(log_z, error, points[kept], weights[kept], log_like[kept], "importance")


def settled(result: Result, draws: int, effective: int) -> Result | None:
    """The result, if so many draws have given enough effective samples.

    The posterior's rare heavy weights are capped, as Ionides (2008) does. The evidence and its error
    keep them.
    """
    capped = np.minimum(result.weights, draws**-0.5)
    if effective_size(capped) < effective or capped.sum() < LEAST_KEPT:
        return None
    return replace(result, weights=capped / capped.sum())
