"""Fits of similar data, by importance sampling that starts near the posterior."""

from collections import deque

import numpy as np
from scipy.special import logsumexp

from dawnsift.sampling.proposal import Proposal, inside
from dawnsift.sampling.result import LogLikelihood, Result, effective_size
from dawnsift.sampling.weights import NotConverged, largest_power, normalised, settled, weighed
from dawnsift.units import Array

DRAWS = 600  # in a round
MOST_ROUNDS = 60
KEPT_ROUNDS = 12
FRESH_ROUNDS = 7
LEARNING_POINTS = 60  # the weights of one round are softened to this effective size
READY = 3  # times the effective samples that are wanted


def repeat_fit(
    log_likelihood: LogLikelihood, proposal: Proposal, effective: int, rng: np.random.Generator
) -> Result:
    """Move the proposal onto the posterior, by the recent draws weighed against all their proposals.

    Those draws shaped it, and would give too low an evidence, so the result is from fresh ones.
    """
    rounds: deque[tuple[Proposal, Array, Array]] = deque(maxlen=KEPT_ROUNDS)

    def draw(count: int) -> tuple[Array, ...]:
        """One more round. Gives the last `count` rounds' points, and their ln L and ln weights."""
        new = proposal.draw(DRAWS, rng)
        rounds.append((proposal, new, inside(log_likelihood, new)))
        sources, *parts = zip(*list(rounds)[-count:], strict=True)
        points, log_like = map(np.concatenate, parts)
        densities = [each.log_density(points) for each in sources]
        return points, log_like, log_like - logsumexp(densities, axis=0) + np.log(len(sources))

    fresh = 0
    for _ in range(MOST_ROUNDS):
        points, log_like, log_weights = draw(fresh or KEPT_ROUNDS)
        if fresh:
            if result := settled(weighed(points, log_like, log_weights), len(points), effective):
                return result
            fresh = (fresh + 1) % (FRESH_ROUNDS + 1)
        else:
            power = largest_power(log_weights, LEARNING_POINTS * len(rounds) ** 0.7, 1.0)
            proposal = proposal.updated(points, normalised(power * log_weights))
            fresh = int(effective_size(normalised(log_weights)) >= READY * effective)
    raise NotConverged(f"{MOST_ROUNDS * DRAWS} draws did not give {effective} effective samples")
