"""The evidence by adaptive importance sampling, after annealing from the prior.

A Student-t mixture is adapted to the annealed population, and the evidence comes from fresh draws
of the final mixture alone, so adapting cannot bias it.
"""

import logging

import numpy as np
from scipy.special import logsumexp

from dawnsift.sampling.annealing import Population
from dawnsift.sampling.proposal import Proposal, inside
from dawnsift.sampling.result import LogLikelihood, Result, effective_size
from dawnsift.sampling.weights import NotConverged, largest_power, normalised, weighed
from dawnsift.units import Array

logger = logging.getLogger(__name__)

DRAWS = 3000
ADAPTATIONS = (2, 12)  # fewest and most
GOOD_EFFICIENCY = 0.2
POOR_EFFICIENCY = 0.02
MOST_FINAL_ROUNDS = 20
BROADENING = 4.0  # a temperature, which about doubles each width
HEAVIEST_SHARE = 0.02  # of the total weight, on any one draw


def _weigh(
    log_likelihood: LogLikelihood, proposal: Proposal, rng: np.random.Generator
) -> tuple[Array, ...]:
    """Fresh points, their log-likelihoods and their log importance weights."""
    points = proposal.draw(DRAWS, rng)
    log_like = inside(log_likelihood, points)
    return points, log_like, log_like - proposal.log_density(points)


def _adapt(
    log_likelihood: LogLikelihood, size: int, count: int, rng: np.random.Generator
) -> Proposal:
    """Refit the mixture to all draws so far, weighted against all the mixtures that made them.

    While it fits poorly, weights teach it little, so it learns from the population's further walk.
    """
    population = Population(log_likelihood, size, count, rng)
    population.cool()
    walked = [population.points.copy()]
    proposals = [Proposal.fit(walked[0], np.ones(count), rng)]
    points, log_like = np.empty((0, size)), np.empty(0)
    for done in range(1, ADAPTATIONS[1] + 1):
        new, new_like, log_weights = _weigh(log_likelihood, proposals[-1], rng)
        points, log_like = np.r_[points, new], np.r_[log_like, new_like]
        efficiency = effective_size(normalised(log_weights)) / DRAWS
        logger.info(f"adaptation {done}: efficiency {efficiency:.3f}")
        pooled = log_like - logsumexp([each.log_density(points) for each in proposals], axis=0)
        if effective_size(normalised(pooled)) < POOR_EFFICIENCY * DRAWS:
            for _ in range(4):
                population.move(proposals[-1], 8)
                walked.append(population.points.copy())
            recent = np.concatenate(walked[len(walked) // 3 :])
            proposals.append(Proposal.fit(recent, np.ones(len(recent)), rng, 4))
            continue
        softened = largest_power(pooled, 0.2 * DRAWS, 1.0) * pooled
        proposals.append(Proposal.fit(points, normalised(softened), rng))
        if done >= ADAPTATIONS[0] and efficiency >= GOOD_EFFICIENCY:
            break
    return proposals[-1]


def importance_sample(
    log_likelihood: LogLikelihood,
    size: int,
    rng: np.random.Generator,
    population: int = 400,
    effective_samples: int = 1000,
) -> Result:
    """Sample the unit cube of `size` dimensions. Uneven weights raise `NotConverged`."""
    proposal, rounds = _adapt(log_likelihood, size, population, rng), []
    for _ in range(MOST_FINAL_ROUNDS):
        rounds.append(_weigh(log_likelihood, proposal, rng))
        result = weighed(*(np.concatenate(part) for part in zip(*rounds, strict=True)))
        if result.effective_samples >= effective_samples and result.weights.max() <= HEAVIEST_SHARE:
            return result
    raise NotConverged(
        f"{len(rounds) * DRAWS} draws gave {result.effective_samples:.0f} effective samples, "
        f"the heaviest with {result.weights.max():.1%} of the weight"
    )


def anneal(log_likelihood: LogLikelihood, size: int, count: int, rng: np.random.Generator) -> Array:
    """Distinct points of the unit cube that roughly follow the posterior."""
    population = Population(log_likelihood, size, count, rng)
    population.cool()
    return np.unique(population.points, axis=0)


def broad_proposal(
    log_likelihood: LogLikelihood, size: int, count: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Points of the unit cube that cover the posteriors of similar data too, and ln(prior / proposal)."""
    proposal = _adapt(lambda unit: log_likelihood(unit) / BROADENING, size, 400, rng)
    points = proposal.draw(count, rng)
    points = points[np.all((points > 0) & (points < 1), axis=1)]
    return points, -proposal.log_density(points)
