"""A distribution on the unit cube that is close to a posterior, and can be drawn from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtr, ndtri

from dawnsift.sampling.mixture import Mixture
from dawnsift.sampling.result import LogLikelihood
from dawnsift.units import Array

COMPONENTS = 12
WIDE = 0.12  # a standard deviation; the prior's is 0.29
EDGE = 1e-15


def in_cube(points: Array) -> Array:
    return np.asarray(np.all((points > 0) & (points < 1), axis=1))


def inside(log_likelihood: LogLikelihood, points: Array) -> Array:
    """The log-likelihoods, with -inf and no call for points outside the unit cube."""
    values, within = np.full(len(points), -np.inf), in_cube(points)
    if within.any():
        values[within] = log_likelihood(points[within])
    return values


def _stretched(points: Array, wide: Array) -> Array:
    stretched = points.copy()
    stretched[:, wide] = ndtri(points[:, wide].clip(EDGE, 1 - EDGE))
    return stretched


@dataclass(frozen=True)
class Proposal:
    """A mixture, in the probit of the `wide` dimensions, where their prior is normal and has no edge.

    The others are left as they are, since the probit would bend a straight ridge that nears an edge.
    So a draw may lie outside the cube.
    """

    mixture: Mixture
    wide: Array

    @classmethod
    def fit(
        cls, points: Array, weights: Array, rng: np.random.Generator, most: int = COMPONENTS
    ) -> Self:
        mean = np.average(points, 0, weights)
        wide = np.average((points - mean) ** 2, 0, weights) > WIDE**2
        return cls(Mixture.fit(_stretched(points, wide), weights, most, rng), wide)

    def updated(self, points: Array, weights: Array) -> Self:
        return replace(self, mixture=self.mixture.updated(_stretched(points, self.wide), weights))

    def unstretched(self, stretched: Array) -> Array:
        """Points of the cube, from the mixture's coordinates."""
        return np.where(self.wide, ndtr(stretched).clip(EDGE, 1 - EDGE), stretched)

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        return self.unstretched(self.mixture.draw(count, rng))

    def log_density(self, points: Array) -> Array:
        stretched = _stretched(points, self.wide)
        jacobian = np.sum(stretched[:, self.wide] ** 2 + np.log(2 * np.pi), axis=1) / 2
        return np.asarray(self.mixture.log_density(stretched) + jacobian)
