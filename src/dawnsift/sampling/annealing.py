"""Sequential Monte Carlo: a population that is cooled from the prior to the posterior."""

import numpy as np

from dawnsift.progress import Progress
from dawnsift.sampling.proposal import Proposal, inside
from dawnsift.sampling.result import LogLikelihood, Result
from dawnsift.sampling.weights import NotConverged, largest_power, normalised

KEPT_SHARE = 0.4  # of the population's effective size, at each step of the cooling
MOVES = 4
MOST_STEPS = 300
SETTLING = 8  # rounds of twice as many moves


class Population:
    """Points of the unit cube that roughly follow the posterior, once cooled from the prior."""

    def __init__(
        self, log_likelihood: LogLikelihood, size: int, count: int, rng: np.random.Generator
    ) -> None:
        self._log_likelihood, self._count, self._rng = log_likelihood, count, rng
        self.points = rng.random((4 * count, size))
        self.log_like, self._power = inside(log_likelihood, self.points), 0.0
        if not np.isfinite(self.log_like).any():
            raise NotConverged("the likelihood rejects all of the prior")
        self._cool()

    def move(self, proposal: Proposal, moves: int) -> None:
        """Metropolis steps of every point."""
        rng, points, (count, size) = self._rng, self.points, self.points.shape
        for move in range(moves):
            if move % 2:  # differential evolution, which can climb out of the proposal's reach
                reach = 2.38 / np.sqrt(2 * size) * np.exp(rng.uniform(-2, 0.5, (count, 1)))
                tried = points + reach * (rng.permutation(points) - rng.permutation(points))
                gain = np.zeros(count)
            else:
                tried = proposal.draw(count, rng)
                gain = proposal.log_density(points) - proposal.log_density(tried)
            tried_like = inside(self._log_likelihood, tried)
            gain += self._power * (tried_like - self.log_like)
            taken = gain > -rng.exponential(size=count)
            points[taken], self.log_like[taken] = tried[taken], tried_like[taken]

    def _cool(self) -> None:
        """Raise the power to one."""
        count, progress = self._count, Progress()
        for _ in range(MOST_STEPS):
            step = largest_power(self.log_like, KEPT_SHARE * count, 1 - self._power)
            weights, last = normalised(step * self.log_like), step == 1 - self._power
            self._power += step
            proposal = Proposal.fit(self.points, weights, self._rng)
            spokes = (np.arange(count) + self._rng.random()) / count
            chosen = np.searchsorted(weights.cumsum(), spokes)
            self.points, self.log_like = self.points[chosen], self.log_like[chosen]
            self.move(proposal, max(MOVES, self.points.shape[1] // 2))
            if last:
                return
            progress.say(f"annealing: the likelihood's power is {self._power:.2g} of 1")
        raise NotConverged(f"annealing did not reach the posterior in {MOST_STEPS} steps")


def walk(log_likelihood: LogLikelihood, size: int, count: int, rng: np.random.Generator) -> Result:
    """A posterior with no evidence, for where importance sampling fails."""
    population, equal = Population(log_likelihood, size, count, rng), np.ones(count)
    for _ in range(SETTLING):
        population.move(Proposal.fit(population.points, equal, rng), 2 * MOVES)
    return Result(np.nan, np.nan, population.points, equal, population.log_like, "annealing")
