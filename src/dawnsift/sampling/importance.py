"""The evidence by adaptive importance sampling, after annealing from the prior.

Work is done in the probit of the unit cube, where the prior is a standard normal and has no edge.
A population is cooled from the prior to the posterior, a Student-t mixture is adapted to it, and
the evidence comes from fresh draws of the final mixture alone, so adapting cannot bias it.
"""

import logging
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import logsumexp, ndtr

from dawnsift.progress import Progress
from dawnsift.sampling.mixture import Mixture
from dawnsift.sampling.result import LogLikelihood, Result, effective_size
from dawnsift.units import Array

logger = logging.getLogger(__name__)

KEPT_SHARE = 0.4  # of the population's effective size, at each step of the cooling
MOVES = 4
MOST_STEPS = 300
COMPONENTS = 12
DRAWS = 3000
ADAPTATIONS = (3, 10)  # fewest and most
GOOD_EFFICIENCY = 0.2
MOST_FINAL_ROUNDS = 10
BROADENING = 4.0  # a temperature, which about doubles each width
HEAVIEST_SHARE = 0.02  # of the total weight, on any one draw


class NotConverged(Exception):
    """Importance sampling cannot vouch for its result."""


@dataclass(frozen=True)
class _Target:
    log_likelihood: LogLikelihood

    def log_like(self, points: Array) -> Array:
        return self.log_likelihood(np.clip(ndtr(points), 1e-15, 1 - 1e-15))

    @staticmethod
    def log_prior(points: Array) -> Array:
        return np.asarray(-0.5 * np.sum(points**2 + np.log(2 * np.pi), axis=1))


def _normalised(log_weights: Array) -> Array:
    return np.asarray(np.exp(log_weights - logsumexp(log_weights)))


def _largest_step(log_weights: Array, size: float, most: float) -> float:
    """The largest power, up to `most`, that leaves the weights this effective size."""

    def surplus(log_step: float) -> float:
        return effective_size(_normalised(np.exp(log_step) * log_weights)) - size

    if surplus(np.log(most)) >= 0:
        return most
    if surplus(-100) <= 0:
        raise NotConverged("the likelihood rejects nearly all of the prior")
    return float(np.exp(brentq(surplus, -100, np.log(most), xtol=0.01)))


def _anneal(target: _Target, size: int, count: int, rng: np.random.Generator) -> Array:
    """Sequential Monte Carlo: `count` points that roughly follow the posterior."""
    points = rng.standard_normal((4 * count, size))
    log_like, heat, progress = target.log_like(points), 0.0, Progress()
    if not np.isfinite(log_like).any():
        raise NotConverged("the likelihood rejects all of the prior")
    for _ in range(MOST_STEPS):
        step = _largest_step(log_like, KEPT_SHARE * count, 1 - heat)
        weights, last = _normalised(step * log_like), step == 1 - heat
        heat += step
        proposal = Mixture.fit(points, weights, COMPONENTS, rng)
        chosen = np.searchsorted(weights.cumsum(), (np.arange(count) + rng.random()) / count)
        points, log_like = points[chosen], log_like[chosen]
        for move in range(MOVES):
            if move % 2:  # differential evolution, which can climb out of the mixture's reach
                reach = 2.38 / np.sqrt(2 * size) * np.exp(rng.uniform(-2, 0.5, (count, 1)))
                tried = points + reach * (rng.permutation(points) - rng.permutation(points))
                gain = np.zeros(count)
            else:
                tried = proposal.draw(count, rng)
                gain = proposal.log_density(points) - proposal.log_density(tried)
            tried_like = target.log_like(tried)
            gain += (
                heat * (tried_like - log_like) + target.log_prior(tried) - target.log_prior(points)
            )
            taken = gain > -rng.exponential(size=count)
            points[taken], log_like[taken] = tried[taken], tried_like[taken]
        if last:
            return points
        progress.say(f"annealing: the likelihood's power is {heat:.2g} of 1")
    raise NotConverged(f"annealing did not reach the posterior in {MOST_STEPS} steps")


def _weigh(target: _Target, proposal: Mixture, rng: np.random.Generator) -> tuple[Array, ...]:
    """Fresh points, their log-likelihoods and their log importance weights."""
    points = proposal.draw(DRAWS, rng)
    log_like = target.log_like(points)
    return points, log_like, log_like + target.log_prior(points) - proposal.log_density(points)


def _adapt(target: _Target, start: Array, rng: np.random.Generator) -> Mixture:
    """Refit the mixture to all draws so far, weighted against all the mixtures that made them."""
    proposals = [Mixture.fit(start, np.ones(len(start)), COMPONENTS, rng)]
    points, log_post = np.empty((0, start.shape[1])), np.empty(0)
    for done in range(1, ADAPTATIONS[1] + 1):
        new, log_like, log_weights = _weigh(target, proposals[-1], rng)
        points, log_post = np.r_[points, new], np.r_[log_post, log_like + target.log_prior(new)]
        pooled = log_post - logsumexp([each.log_density(points) for each in proposals], axis=0)
        softened = _largest_step(pooled, 0.1 * DRAWS, 1.0) * pooled
        proposals.append(Mixture.fit(points, _normalised(softened), COMPONENTS, rng))
        efficiency = effective_size(_normalised(log_weights)) / DRAWS
        logger.info(f"adaptation {done}: efficiency {efficiency:.3f}")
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
    target = _Target(log_likelihood)
    proposal = _adapt(target, _anneal(target, size, population, rng), rng)
    rounds = []
    for _ in range(MOST_FINAL_ROUNDS):
        rounds.append(_weigh(target, proposal, rng))
        points, log_like, log_weights = (np.concatenate(part) for part in zip(*rounds, strict=True))
        weights = _normalised(log_weights)
        effective = effective_size(weights)
        if effective >= effective_samples and weights.max() <= HEAVIEST_SHARE:
            log_z = float(logsumexp(log_weights) - np.log(len(points)))
            error = float(np.sqrt(max(0.0, 1 / effective - 1 / len(points))))
            kept = weights > 1e-6 * weights.max()
            return Result(
                log_z, error, ndtr(points[kept]), weights[kept], log_like[kept], "importance"
            )
    raise NotConverged(
        f"{len(points)} draws gave {effective:.0f} effective samples, "
        f"the heaviest with {weights.max():.1%} of the weight"
    )


def anneal(log_likelihood: LogLikelihood, size: int, count: int, rng: np.random.Generator) -> Array:
    """Distinct points of the unit cube that roughly follow the posterior."""
    return ndtr(np.unique(_anneal(_Target(log_likelihood), size, count, rng), axis=0))


def broad_proposal(
    log_likelihood: LogLikelihood, size: int, count: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Points of the unit cube that cover the posteriors of similar data too, and ln(prior / proposal)."""
    target = _Target(lambda unit: log_likelihood(unit) / BROADENING)
    proposal = _adapt(target, _anneal(target, size, 400, rng), rng)
    points = proposal.draw(count, rng)
    return ndtr(points), target.log_prior(points) - proposal.log_density(points)
