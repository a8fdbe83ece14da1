"""The evidence and the posterior, from the chains' states and the mixture's draws together.

This is bridge sampling (Meng and Wong 1996). Importance sampling needs the mixture to cover all of
the posterior. A bridge only needs the two to overlap, since the chains speak for the rest.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from dawnsift.sampling.chains import Points
from dawnsift.units import Array

STATE_WORTH = 0.5  # of an independent sample, roughly; any value gives a consistent estimate
BRACKET = 50.0  # nats


@dataclass(frozen=True)
class Bridge:
    """Errors come from the scatter between the chains, each of which has draws of its own."""

    log_z: float
    log_z_error: float
    effective_samples: float  # of the parameters that have the fewest, at the lower quartile
    z: Array  # [sample, dimension]
    log_density: Array
    weights: Array

    @classmethod
    def of(cls, states: Points, draws: Points) -> Self:
        both, count = states.joined(draws), len(states.z)
        odds = np.log(STATE_WORTH * count / len(draws.z))
        log_ratio = np.maximum(both.log_density, -1e300) - both.log_proposal + odds
        worth = np.r_[np.full(count, STATE_WORTH), np.ones(len(draws.z))][:, None]

        def surplus(log_z: float) -> Array:
            """For each chain, the points that seem to be the posterior's, less those that are."""
            return np.sum(worth * expit(log_ratio - log_z), axis=0) - STATE_WORTH * count

        middle, high = np.quantile(log_ratio[:count], 0.5, method="higher"), log_ratio.max()
        log_z = brentq(lambda each: surplus(each).sum(), middle - BRACKET, high + BRACKET)
        belongs, chains = expit(log_ratio - log_z), log_ratio.shape[1]
        slope = max(np.sum(worth * belongs * (1 - belongs)), 1e-100)
        error = np.sqrt(np.sum(surplus(log_z) ** 2) * chains / (chains - 1)) / slope

        weights = worth * belongs / np.sum(worth * belongs)
        offsets = both.z - np.tensordot(weights, both.z, 2)
        of_chains = np.sum(np.sum(weights[..., None] * offsets, axis=0) ** 2, axis=0)
        of_means = of_chains * chains / (chains - 1) + 1e-300
        effective = np.quantile(np.tensordot(weights, offsets**2, 2) / of_means, 0.25)
        kept = weights > 1e-6 * weights.max()
        # Were the overlap nearly nil, the chains would agree only in having found none.
        error = max(error, 0.5 * slope**-0.5)
        return cls(log_z, error, effective, both.z[kept], both.log_density[kept], weights[kept])
