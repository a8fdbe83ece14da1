"""A mixture of Student-t distributions, fitted to weighted points, to propose from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammaln, logsumexp

from dawnsift.sampling.result import effective_size
from dawnsift.units import Array

DEGREES = 7.0
FIT_STEPS = 15
POINTS_PER_DIMENSION = 6  # effective points that each component needs, at least
MEMORY_PER_DIMENSION = 4  # the points that a component's shape is worth, when it is updated


def _counted(points: Array, weights: Array) -> tuple[Array, Array]:
    """The points that matter, with weights that add up to their effective number."""
    matter = weights > 1e-6 * weights.max()
    return points[matter], weights[matter] * effective_size(weights) / weights[matter].sum()


@dataclass(frozen=True)
class Mixture:
    shares: Array  # [component]
    means: Array  # [component, dimension]
    roots: Array  # [component, dimension, dimension]: Cholesky factors of the scale matrices

    def _parts(self, points: Array) -> Array:
        """Log of share x density, as [component, point]."""
        size = points.shape[1]
        whitened = (points - self.means[:, None]) @ np.linalg.inv(self.roots).transpose(0, 2, 1)
        constant = gammaln((DEGREES + size) / 2) - gammaln(DEGREES / 2)
        constant -= size / 2 * np.log(DEGREES * np.pi)
        height = np.log(self.shares) - np.log(np.diagonal(self.roots, 0, 1, 2)).sum(1) + constant
        fall = (DEGREES + size) / 2 * np.log1p(np.sum(whitened**2, axis=2) / DEGREES)
        return np.asarray(height[:, None] - fall)

    def log_density(self, points: Array) -> Array:
        return np.asarray(logsumexp(self._parts(points), axis=0))

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        component = rng.choice(len(self.shares), count, p=self.shares)
        normal = rng.standard_normal((count, self.means.shape[1], 1))
        stretch = np.sqrt(DEGREES / rng.chisquare(DEGREES, (count, 1)))
        return np.asarray(
            self.means[component] + (self.roots[component] @ normal)[..., 0] * stretch
        )

    def _claims(self, points: Array, weights: Array) -> tuple[Array, Array, Array]:
        """Each component's part of the weight, and the mean and the scatter matrix of that part."""
        parts = self._parts(points)
        owned = np.exp(parts - parts.max(axis=0))
        owned *= weights / owned.sum(axis=0)
        mass = owned.sum(axis=1) + 1e-9
        means = owned @ points / mass[:, None]
        offsets = points - means[:, None]
        return mass, means, (offsets * owned[..., None]).transpose(0, 2, 1) @ offsets

    @classmethod
    def fit(cls, points: Array, weights: Array, most: int, rng: np.random.Generator) -> Self:
        """Expectation-maximisation, with as many components as the points support, up to `most`.

        Each covariance is drawn a little towards the pooled one, so that none can collapse.
        """
        points, weights = _counted(points, weights)
        size, effective = points.shape[1], weights.sum()
        count = int(np.clip(effective // (max(POINTS_PER_DIMENSION, size) * (size + 1)), 1, most))
        offsets = points - weights @ points / effective
        overall = (offsets.T * weights) @ offsets / effective + 1e-14 * np.eye(size)
        means = points[rng.choice(len(points), count, replace=False, p=weights / effective)]
        roots = np.repeat(np.linalg.cholesky(overall)[None], count, axis=0)
        mixture = cls(np.full(count, 1 / count), means, roots / np.sqrt(count))
        for _ in range(FIT_STEPS):
            mass, means, scatter = mixture._claims(points, weights)
            pooled = scatter.sum(axis=0) / effective + 1e-6 * overall
            covariance = (scatter + size * pooled) / (mass + size)[:, None, None]
            mixture = cls(mass / mass.sum(), means, np.linalg.cholesky(covariance))
        return mixture

    def updated(self, points: Array, weights: Array) -> Self:
        """One step towards weighted points. Few of them move the means, and many the shapes too."""
        mass, means, scatter = self._claims(*_counted(points, weights))
        size = points.shape[1]
        moves = (means - self.means) * (mass / (mass + size / 2))[:, None]
        memory = MEMORY_PER_DIMENSION * size
        scatter += memory * self.roots @ self.roots.transpose(0, 2, 1)
        scatter += mass[:, None, None] * moves[:, None] * moves[..., None] / 4
        shares = mass + 0.1 * mass.mean()
        roots = np.linalg.cholesky(scatter / (mass + memory)[:, None, None])
        return type(self)(shares / shares.sum(), self.means + moves, roots)
