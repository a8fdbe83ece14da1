"""The gradient and the curvature of a model's likelihood, at one point."""

from dataclasses import dataclass

import numpy as np

from dawnsift.core.units import Array
from dawnsift.gpr.model import Model
from dawnsift.gpr.solvers.base import Covariances
from dawnsift.gpr.solvers.sensitivity import Sensitivity

PRIOR_PRECISION = 12.0  # of a parameter in the unit cube
NOISE_SIGMAS = 3.5  # a noise factor this many standard errors from another is no chance


def covariance_derivatives(model: Model, point: Array) -> Covariances:
    """The derivatives of a model's covariances at one `point` [parameter].

    The first axis of each array runs over the parameters. Each derivative is by that parameter's
    coordinate in the unit cube, and is in the data's units.
    """
    own, derivatives = model.with_derivatives(point[None])
    parts = {part: np.zeros((len(point), *each.shape[1:])) for part, each in vars(own).items()}
    for number, part, shape, factor in derivatives:
        parts[part][number : number + 1] += shape * factor
    return Covariances(**parts)


def score_and_fisher(model: Model, point: Array, directions: Covariances) -> tuple[Array, Array]:
    """The gradient of ln L [direction] and the Fisher matrix [direction, direction].

    Both are taken at one `point` [parameter]. `directions` holds the derivative of the covariances
    along each direction, in the data's units.
    """
    size = len(directions.noise_scale)
    score, fisher = np.zeros(size), np.zeros((size, size))
    for process in model.processes(point):
        sensitivity = Sensitivity(process, directions)
        score, fisher = score + sensitivity.score, fisher + sensitivity.fisher
    return score / model.data.noise_correlation, fisher / model.data.noise_correlation


def inverse(precision: Array) -> Array:
    """Invert a precision matrix, giving a vast variance to any unconstrained parameter."""
    size = np.sqrt(np.maximum(np.diag(precision), 1e-100))
    sizes = np.outer(size, size)
    return np.linalg.inv(precision / sizes + 1e-12 * np.eye(len(size))) / sizes


@dataclass(frozen=True)
class NoiseLevel:
    """The fitted noise variance over the expected one, when it is freed beside a model."""

    factor: float
    error: float  # the standard error of that
    sigmas_from_model: float  # how far it is from what the model allows, in standard errors


def noise_level(model: Model, point: Array) -> NoiseLevel:
    """Fit a free factor on the noise variance, to first order about a `point` [parameter]."""
    own = covariance_derivatives(model, point)
    nothing = np.zeros_like(own.coherent[:1])
    directions = own.joined(Covariances(nothing, nothing, np.ones(1)))
    score, fisher = score_and_fisher(model, point, directions)
    covariance = inverse(fisher + np.diag([PRIOR_PRECISION] * len(point) + [0]))
    step, scales = covariance @ score, directions.noise_scale
    return NoiseLevel(
        float(model.covariances(point[None]).noise_scale[0] + scales @ step),
        float(np.sqrt(abs(scales @ covariance @ scales))),
        float(step[-1] / np.sqrt(covariance[-1, -1])),
    )
