"""A mixture of Student-t distributions that is fitted to a posterior, and can be drawn from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import gammaln, logsumexp, softmax

from dawnsift.core.units import Array

LEAST_DEGREES = 3  # of freedom. Heavy tails explore in a few dimensions, but are wasted in many
FIT_STEPS = 10
MOST_COMPONENTS = 10
MOST_POINTS = 4000  # that a fit uses
POOLING = (0, 0.1, 0.3, 0.6, 1)  # the shares of the mean shape that a component may take
LEAST_SHARE = 0.1  # of an equal share, that every component keeps


@dataclass(frozen=True)
class Mixture:
    """A mixture of multivariate Student-t distributions, which approximates a posterior.

    `shares` are the components' weights, and add up to one.
    """

    shares: Array  # [component]
    means: Array  # [component, dimension]
    roots: Array  # [component, dimension, dimension]: Cholesky factors of the scale matrices

    @property
    def _degrees(self) -> int:
        return max(LEAST_DEGREES, self.means.shape[1])

    @cached_property
    def _whitening(self) -> Array:
        return np.linalg.inv(self.roots).mT

    def _whitened(self, points: Array) -> Array:
        return np.asarray((points - self.means[:, None]) @ self._whitening)

    def log_parts(self, points: Array) -> Array:
        """The log of each component's share times its density, as [component, point]."""
        size, whitened, degrees = points.shape[1], self._whitened(points), self._degrees
        constant = gammaln((degrees + size) / 2) - gammaln(degrees / 2)
        constant -= size / 2 * np.log(degrees * np.pi)
        height = np.log(self.shares) - np.log(np.diagonal(self.roots, 0, 1, 2)).sum(1) + constant
        fall = (degrees + size) / 2 * np.log1p(np.vecdot(whitened, whitened) / degrees)
        return np.asarray(height[:, None] - fall)

    def log_density(self, points: Array) -> Array:
        """The logarithm [point] of the mixture's density at `points` [point, dimension]."""
        return np.asarray(logsumexp(self.log_parts(points), axis=0))

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        """Draw random points [count, dimension] from the mixture."""
        component = rng.choice(len(self.shares), count, p=self.shares)
        offsets = rng.standard_normal((count, self.means.shape[1]))
        for number, root in enumerate(self.roots):
            offsets[component == number] = offsets[component == number] @ root.T
        stretch = np.sqrt(self._degrees / rng.chisquare(self._degrees, (count, 1)))
        return np.asarray(self.means[component] + offsets * stretch)

    def with_component(self, mean: Array, root: Array, share: float) -> Self:
        """The mixture with one more component, which replaces the smallest if there is no room.

        `mean` is [dimension], and `root` [dimension, dimension] is the Cholesky factor of its scale
        matrix.
        """
        kept = np.argsort(-self.shares)[: MOST_COMPONENTS - 1]
        shares = np.r_[self.shares[kept] * (1 - share) / self.shares[kept].sum(), share]
        return type(self)(shares, np.r_[self.means[kept], [mean]], np.r_[self.roots[kept], [root]])

    def pooled(self, points: Array, weights: Array) -> Self:
        """The mixture with each scale matrix moved towards the components' mean one.

        In many dimensions, a component seldom has enough points of its own to fix its shape. Each
        moves as far as best fits `points` [point, dimension] with `weights` [point], which should
        not be the points that the mixture was fitted to.
        """
        own = self.roots @ self.roots.mT
        mean = np.tensordot(self.shares, own, 1)
        choices = np.array([np.linalg.cholesky(own + each * (mean - own)) for each in POOLING])
        parts = np.array([replace(self, roots=each).log_parts(points) for each in choices])
        best, roots = parts[0].copy(), self.roots.copy()
        for number in np.argsort(-self.shares):
            best[number] = -np.inf
            chosen = np.argmax(np.logaddexp(parts[:, number], logsumexp(best, axis=0)) @ weights)
            best[number], roots[number] = parts[chosen, number], choices[chosen, number]
        return replace(self, roots=roots)

    def _split(self, points: Array, weights: Array) -> Self:
        """Cut the largest component in two, along the direction in which its points are skewed."""
        largest = int(self.shares.argmax())
        owned, white = (
            weights * softmax(self.log_parts(points), 0)[largest],
            self._whitened(points)[largest],
        )
        white = white - np.average(white, 0, owned + 1e-300)
        skew = (owned * np.vecdot(white, white)) @ white
        offset = 0.6 * self.roots[largest] @ skew / max(float(np.linalg.norm(skew)), 1e-300)
        twice = [*range(len(self.shares)), largest]
        shares, means = self.shares[twice], self.means[twice]
        shares[[largest, -1]] /= 2
        means[[largest, -1]] += [offset, -offset]
        return type(self)(shares, means, self.roots[twice])

    def _improved(self, points: Array, weights: Array, steps: int) -> Self:
        """Expectation-maximisation. Each old shape counts for a few points, so none collapses."""
        memory = points.shape[1] + 2
        mixture, remembered = self, memory * self.roots @ self.roots.mT
        for _ in range(steps):
            owned = weights * softmax(mixture.log_parts(points), axis=0)
            mass = owned.sum(axis=1)
            means = (owned @ points + self.means) / (mass + 1)[:, None]
            offsets = points - means[:, None]
            scatter = (offsets * owned[..., None]).mT @ offsets + remembered
            shares = mass + LEAST_SHARE * mass.mean()
            roots = np.linalg.cholesky(scatter / (mass + memory)[:, None, None])
            mixture = type(self)(shares / shares.sum(), means, roots)
        return mixture

    def fitted(self, points: Array, weights: Array, effective: float) -> Self:
        """Fit a mixture to weighted points by expectation-maximisation, starting from this one.

        `points` [point, dimension] with `weights` [point] are worth `effective` independent
        samples. The mixture gains as many components as those can support.
        """
        size = points.shape[1]
        # Many light points are replaced by a few of their number, without changing the distribution.
        least = weights.sum() / MOST_POINTS
        light = np.floor(np.cumsum(np.where(weights < least, weights, 0)) / least)
        weights = np.where(weights < least, np.diff(light, prepend=0) * least, weights)
        points, weights = points[weights > 0], weights[weights > 0] * effective / weights.sum()

        supported = effective // (size * (size + 3) / 8 + 20)
        mixture = self._improved(points, weights, 2)
        while len(mixture.shares) < min(supported, MOST_COMPONENTS, 2 * len(self.shares) + 1):
            mixture = mixture._split(points, weights)._improved(points, weights, 2)
        return mixture._improved(points, weights, FIT_STEPS)
