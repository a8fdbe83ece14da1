"""How the likelihood answers small changes of the covariance, and climbing it by Fisher scoring."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.gpr.recovery import whitening
from dawnsift.units import Array

STEP = 1e-5  # in the unit cube
PRIOR_PRECISION = 12.0  # of a parameter in the unit cube
NOISE_SIGMAS = 3.5  # a noise factor this far from the model's is no chance
MOST_STEPS = 40
LEAST_GAIN = 0.1  # nats
DAMPINGS = (0.0, 30.0, 1e3)
STRIDES = np.array([4, 2, 1, 0.5, 0.2, 0.05])


def slopes(model: Model, point: Array) -> tuple[Array, Array]:
    """The derivatives in the unit cube of the covariance [parameter, lag, bin] and the noise's factor."""
    unit, steps = model.to_unit(point[None]).clip(2 * STEP, 1 - 2 * STEP), STEP * np.eye(len(point))
    (high, high_scale), (low, low_scale) = (
        model.covariance(model.from_unit(unit + sign * steps)) for sign in (1, -1)
    )
    return (high - low) / (2 * STEP), (high_scale - low_scale) / (2 * STEP)


@dataclass(frozen=True)
class WhitenedBin:
    """One baseline bin, in coordinates where the model's covariance is the identity."""

    whiten: Array
    columns: int
    scatter: Array  # of the data, over their columns
    thermal: Array  # the expected noise
    changes: Array  # [direction, flattened matrix]

    def along(self, matrix: Array) -> Array:
        """What a scatter of this much adds to the slope of ln L in each direction."""
        return self.columns / 2 * (self.changes @ matrix.ravel())

    @property
    def score(self) -> Array:
        return self.along(self.scatter - np.eye(len(self.scatter)))

    @property
    def fisher(self) -> Array:
        return self.columns / 2 * (self.changes @ self.changes.T)


def whitened_bins(
    model: Model, point: Array, directions: Array, noise_scales: Array
) -> Iterator[WhitenedBin]:
    """Each direction changes the sky's covariance [lag, bin], and the noise's factor."""
    data = model.data
    for b, total in enumerate(model.matrices(point)):
        whiten, count = whitening(total), data.columns[b].shape[1]
        white, thermal = whiten @ data.columns[b], whiten * data.noise[:, b] @ whiten.T
        changes = whiten @ directions[..., b].take(data.lag_index, axis=1) @ whiten.T
        for index in np.flatnonzero(noise_scales):
            changes[index] += noise_scales[index] * thermal
        yield WhitenedBin(
            whiten, count, white @ white.T / count, thermal, changes.reshape(len(changes), -1)
        )


def _summed(model: Model, point: Array, directions: Array, scales: Array) -> tuple[Array, Array]:
    """The slope of ln L, and the Fisher matrix."""
    score, fisher = np.zeros(len(scales)), np.zeros((len(scales), len(scales)))
    for each in whitened_bins(model, point, directions, scales):
        score, fisher = score + each.score, fisher + each.fisher
    return score, fisher


def inverse(precision: Array) -> Array:
    """A covariance, in which a parameter that nothing holds has a vast variance."""
    size = np.sqrt(np.maximum(np.diag(precision), 1e-100))
    sizes = np.outer(size, size)
    return np.linalg.inv(precision / sizes + 1e-12 * np.eye(len(size))) / sizes


def noise_factor(model: Model, point: Array) -> tuple[float, float]:
    """The noise's variance over that expected, were it free beside the model's parameters.

    Also gives how many standard errors that is from the model's own factor.
    """
    directions, scales = slopes(model, point)
    directions, scales = np.r_[directions, 0 * directions[:1]], np.r_[scales, 1]
    score, fisher = _summed(model, point, directions, scales)
    covariance = inverse(fisher + np.diag([PRIOR_PRECISION] * len(point) + [0]))
    step, (own,) = covariance @ score, model.covariance(point[None], ())[1]
    return float(own + scales @ step), float(step[-1] / np.sqrt(covariance[-1, -1]))


def climb(likelihood: Likelihood, model: Model, unit: Array) -> tuple[Array, Array]:
    """From a point of the unit cube to the posterior's nearest peak, and the covariance there.

    The steps are in the probit, where the prior is normal and has no edge.
    """
    z, identity = ndtri(unit).clip(-4, 4), np.eye(len(unit))
    for _ in range(MOST_STEPS):
        point = model.from_unit(ndtr(z[None]))[0]
        score, fisher = _summed(model, point, *slopes(model, point))
        stretch = np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
        curvature = fisher * np.outer(stretch, stretch) + identity
        steps = [inverse(curvature + each * identity) @ (score * stretch - z) for each in DAMPINGS]
        moves = np.multiply.outer(STRIDES, steps).reshape(-1, len(z))
        tried = np.r_[z[None], z + moves / np.abs(moves).max(axis=1, keepdims=True).clip(1)]
        heights = likelihood.on_unit_cube(ndtr(tried)) - np.sum(tried**2, axis=1) / 2
        z = tried[heights.argmax()]
        if heights.max() - heights[0] < LEAST_GAIN:
            break
    return ndtr(z), inverse(fisher + PRIOR_PRECISION * identity)
