"""The evidence by adaptive importance sampling, after annealing from the prior.

A Student-t mixture is adapted to the annealed population, and the evidence comes from fresh draws
of the final mixture alone, so adapting cannot bias it.
"""

import logging

import numpy as np
from scipy.special import logsumexp

from dawnsift.sampling.annealing import Population
from dawnsift.sampling.proposal import Proposal, in_cube, inside
from dawnsift.sampling.result import LogLikelihood, Result, effective_size
from dawnsift.sampling.weights import NotConverged, largest_power, normalised, settled, weighed
from dawnsift.units import Array

logger = logging.getLogger(__name__)

DRAWS = 3000
ADAPTATIONS = (2, 12)  # fewest and most
GOOD_EFFICIENCY = 0.2
POOR_EFFICIENCY = 0.02
FINAL_ROUNDS = (10, 20, 60)  # at most, in each attempt
BROADENING = 4.0  # a temperature, which about doubles each width
ERROR_MARGIN = 2.0  # on the error of ln Z, for heavy weights


class _Adapter:
    """A proposal that learns from all draws so far, weighted against all the proposals that made them."""

    def __init__(
        self, log_likelihood: LogLikelihood, size: int, count: int, rng: np.random.Generator
    ) -> None:
        self._log_likelihood, self._rng = log_likelihood, rng
        self._population = Population(log_likelihood, size, count, rng)
        self._walked = [self._population.points.copy()]
        self._sources: list[tuple[Proposal, int]] = []
        self._points, self._log_like = np.empty((0, size)), np.empty(0)
        self.proposal = Proposal.fit(self._walked[0], np.ones(count), rng)
        for done in range(1, ADAPTATIONS[1] + 1):
            points, log_like, log_weights = self.draw()
            self.learn(points, log_like)
            efficiency = effective_size(normalised(log_weights)) / DRAWS
            logger.info(f"adaptation {done}: efficiency {efficiency:.3f}")
            if done >= ADAPTATIONS[0] and efficiency >= GOOD_EFFICIENCY:
                break

    def draw(self) -> tuple[Array, ...]:
        """Fresh points, their log-likelihoods and their log importance weights."""
        points = self.proposal.draw(DRAWS, self._rng)
        log_like = inside(self._log_likelihood, points)
        return points, log_like, log_like - self.proposal.log_density(points)

    def learn(self, points: Array, log_like: Array) -> None:
        """From the proposal's draws. While their weights teach little, the population walks on."""
        self._sources.append((self.proposal, len(points)))
        self._points, self._log_like = np.r_[self._points, points], np.r_[self._log_like, log_like]
        densities = [each.log_density(self._points) + np.log(n) for each, n in self._sources]
        pooled = self._log_like - logsumexp(densities, axis=0)
        if effective_size(normalised(pooled)) >= POOR_EFFICIENCY * DRAWS:
            softened = largest_power(pooled, max(0.2 * DRAWS, len(pooled) / 20), 1.0) * pooled
            self.proposal = Proposal.fit(self._points, normalised(softened), self._rng)
            return
        for _ in range(4):
            self._population.move(self.proposal, 8)
            self._walked.append(self._population.points.copy())
        recent = np.concatenate(self._walked[len(self._walked) // 3 :])
        self.proposal = Proposal.fit(recent, np.ones(len(recent)), self._rng, 4)


def importance_sample(
    log_likelihood: LogLikelihood,
    size: int,
    rng: np.random.Generator,
    population: int = 400,
    effective_samples: int = 1000,
) -> Result:
    """Sample the unit cube of `size` dimensions. Weights that stay uneven raise `NotConverged`."""
    adapter = _Adapter(log_likelihood, size, population, rng)
    for most in FINAL_ROUNDS:
        rounds = []
        for _ in range(most):
            rounds.append(adapter.draw())
            points, log_like, log_weights = map(np.concatenate, zip(*rounds, strict=True))
            rough = weighed(points, log_like, log_weights)
            result = settled(rough, len(points), effective_samples)
            if result and result.log_z_err <= ERROR_MARGIN * effective_samples**-0.5:
                return result
        adapter.learn(points, log_like)
    raise NotConverged(f"{len(points)} draws gave {rough.effective_samples:.0f} effective samples")


def anneal(log_likelihood: LogLikelihood, size: int, count: int, rng: np.random.Generator) -> Array:
    """Distinct points of the unit cube that roughly follow the posterior."""
    return np.unique(Population(log_likelihood, size, count, rng).points, axis=0)


def broad_proposal(
    log_likelihood: LogLikelihood, size: int, count: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Points of the unit cube that cover the posteriors of similar data too, and ln(prior / proposal)."""
    proposal = _Adapter(lambda unit: log_likelihood(unit) / BROADENING, size, 400, rng).proposal
    points = proposal.draw(count, rng)
    points = points[in_cube(points)]
    return points, -proposal.log_density(points)
