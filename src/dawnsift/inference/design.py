"""Where to simulate: over the whole prior first, and then where the posteriors lie."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import qmc

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.inference.problem import Problem
from dawnsift.sampling.hamiltonian import Approximation, hamiltonian_sample
from dawnsift.sampling.target import LogLikelihood, Target

POPULATION = 300
BROADENING = 4.0  # a temperature, which about doubles each width


def broad_posterior(
    log_likelihood: LogLikelihood, size: int, rng: np.random.Generator
) -> tuple[Result, Approximation]:
    """Sample a tempered posterior, which is wide enough to cover those of similar data too.

    `log_likelihood` takes points [point, size] of the unit cube, and is divided by `BROADENING`.
    """
    return hamiltonian_sample(
        Target(lambda unit: log_likelihood(unit) / BROADENING, size), rng, POPULATION
    )


def first_round(count: int, size: int, rng: np.random.Generator) -> Array:
    """Choose the first points to simulate: a Latin hypercube [count, size] in the unit cube."""
    return qmc.LatinHypercube(size, optimization="random-cd", rng=rng).random(count)


def _spread_out(points: Array, count: int) -> Array:
    """Each point is the farthest from those before it, in the cloud's own whitened coordinates."""
    whitened = points @ np.linalg.cholesky(
        np.linalg.inv(np.atleast_2d(np.cov(points.T)) + 1e-12 * np.eye(points.shape[1]))
    )
    chosen = [int(cdist(whitened, whitened.mean(axis=0, keepdims=True)).argmin())]
    while len(chosen) < count:
        chosen.append(int(cdist(whitened, whitened[chosen]).min(axis=1).argmax()))
    return points[chosen]


def next_round(problems: Sequence[Problem], count: int, rng: np.random.Generator) -> Array:
    """Choose further points to simulate, [count, free parameter] in the unit cube.

    They are shared between the problems, and spread over each one's tempered posterior. The first
    point lies at the centre of the last problem's posterior.
    """
    shares = [len(part) for part in np.array_split(np.arange(count), len(problems))]
    rounds = []
    for problem, share in zip(problems[::-1], shares, strict=True):
        broad, _ = broad_posterior(problem.log_likelihood, len(problem.space.names), rng)
        cloud = np.unique(broad.draw(max(POPULATION, 3 * share), rng), axis=0)
        rounds.append(_spread_out(cloud, share)[:share])
    return np.concatenate(rounds)
