"""The evidence and the posterior, from the chains' states and the mixture's draws together.

This is bridge sampling (Meng and Wong 1996). Importance sampling needs the mixture to cover all of
the posterior. A bridge only needs the two to overlap, since the chains speak for the rest.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, log_expit, logit, softmax

from dawnsift.core.units import Array
from dawnsift.sampling.chains import Points

STATE_WORTH = 0.5  # of an independent sample, roughly; any value gives a consistent estimate
BRACKET = 50.0  # nats
LEAST_SCATTER = 1.0  # of the surplus, in points


def _root(falling: Callable[[float], float], near: Array) -> float:
    """Where a function falls through zero, or else the lowest value that is `near`."""
    low, high = near.min() - BRACKET, near.max() + BRACKET
    if falling(low) <= 0 or falling(high) >= 0:
        return float(near.min())
    return float(brentq(falling, low, high, xtol=1e-6, maxiter=1000))


def _effective_samples(unit: Array, weights: Array) -> Array:
    """For each dimension, how many independent samples would fix its quantiles as well as these do.

    That follows from how the mean rank of the points [step, chain, dimension] differs between the
    chains. Ranks that are uniform between -1/2 and 1/2 have the variance 1/12.
    """
    flat, chains = weights.ravel(), weights.shape[1]
    order = np.argsort(unit.reshape(len(flat), -1), axis=0)
    ranks = np.empty(order.shape)
    np.put_along_axis(ranks, order, flat[order].cumsum(axis=0) - flat[order] / 2 - 0.5, axis=0)
    of_chains = np.sum(weights[..., None] * ranks.reshape(unit.shape), axis=0)
    variance_of_mean = np.sum(of_chains**2, axis=0) * chains / (chains - 1)
    return np.asarray(flat @ ranks**2 / (variance_of_mean + 1e-300))


@dataclass(frozen=True)
class Bridge:
    """A bridge-sampling estimate of the evidence, with weighted samples of the posterior.

    Errors come from the scatter between the chains, each of which has draws of its own.

    Attributes
    ----------
    log_z, log_z_error : float
        The natural logarithm of the evidence, and its error.
    effective_samples : float
        The lower quartile, over the parameters, of the number of independent samples.
    unit : array [sample, dimension]
        The samples, in the unit cube.
    log_like, weights : array [sample]
    """

    log_z: float
    log_z_error: float
    effective_samples: float  # of the parameters that have the fewest, at the lower quartile
    unit: Array  # [sample, dimension], in the unit cube
    log_like: Array
    weights: Array

    @classmethod
    def of(cls, rounds: Sequence[Points]) -> Self:
        """Make the estimate from some rounds of the same chains, whose mixtures may differ."""
        points = reduce(Points.joined, rounds)
        # Less ln Z, this is the log of the odds that a point is one of its round's states.
        log_odds = np.log(STATE_WORTH) + np.concatenate(
            [each.log_ratio + logit(each.is_state.mean()) for each in rounds]
        )
        worth, chains = np.where(points.is_state, STATE_WORTH, 1), log_odds.shape[1]

        def surplus(log_z: float) -> Array:
            """For each chain, the points that seem to be the posterior's, less those that are."""
            return np.asarray(np.sum(worth * (expit(log_odds - log_z) - points.is_state), axis=0))

        log_z = _root(lambda each: surplus(each).sum(), log_odds[np.isfinite(points.log_like)])
        belongs = expit(log_odds - log_z)
        overlap = max(np.sum(worth * belongs * (1 - belongs)), 1e-100)
        # Were the overlap nearly nil, the chains would agree only in having found none.
        scatter = max(np.sqrt(np.sum(surplus(log_z) ** 2) * chains / (chains - 1)), LEAST_SCATTER)

        weights = softmax(np.log(worth) + log_expit(log_odds - log_z))
        effective = float(np.quantile(_effective_samples(points.unit, weights), 0.25))
        kept = weights > 1e-6 * weights.max()
        samples = points.unit[kept], points.log_like[kept], weights[kept]
        return cls(log_z, scatter / overlap, effective, *samples)
