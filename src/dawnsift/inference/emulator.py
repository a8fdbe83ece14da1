"""Interpolation between simulations by a Gaussian process, with its error on left-out points."""

import numpy as np
from scipy import linalg, optimize
from scipy.spatial.distance import cdist

from dawnsift.core.units import Array

TUNING_POINTS = 120
NEAREST_POWER = 3  # on the squared distance, in the weights of nearby left-out errors


def _matern(distance: Array) -> Array:
    scaled = np.sqrt(3) * distance
    return (1 + scaled) * np.exp(-scaled)


class Emulator:
    """A Gaussian process that interpolates the outputs of simulations between their inputs.

    The outputs share their length scales, which are fitted by maximum likelihood.

    Parameters
    ----------
    inputs : array [point, input]
        Scaled so that each has a range of order one.
    outputs : array [point, output]

    Attributes
    ----------
    left_out : array [point, output]
        Each point's outputs minus their prediction from all the other points.
    """

    def __init__(self, inputs: Array, outputs: Array) -> None:
        self._mean = outputs.mean(axis=0)
        centred, step = outputs - self._mean, -(-len(inputs) // TUNING_POINTS)
        start = np.r_[np.zeros(inputs.shape[1]), -8.0]
        bounds = [(-3.0, 5.0)] * inputs.shape[1] + [(-18.0, 0.0)]
        best = optimize.minimize(
            self._cost,
            start,
            (inputs[::step], centred[::step]),
            bounds=bounds,
            options={"maxiter": 25},
        ).x
        self._lengths = np.exp(best[:-1])
        self._points = inputs / self._lengths
        inverse = np.linalg.inv(self._covariance(best, inputs))
        self._weights = inverse @ centred
        self.left_out = self._weights / np.diag(inverse)[:, None]  # each point less its prediction

    @staticmethod
    def _covariance(logs: Array, inputs: Array) -> Array:
        scaled = inputs / np.exp(logs[:-1])
        return _matern(cdist(scaled, scaled)) + np.exp(logs[-1]) * np.eye(len(inputs))

    def _cost(self, logs: Array, inputs: Array, outputs: Array) -> float:
        root = linalg.cholesky(self._covariance(logs, inputs), lower=True, check_finite=False)
        squares = np.sum(
            linalg.solve_triangular(root, outputs, lower=True, check_finite=False) ** 2, axis=0
        )
        return float(
            np.mean(np.log(squares + 1e-12)) * len(inputs) / 2 + np.log(np.diag(root)).sum()
        )

    def __call__(self, inputs: Array) -> tuple[Array, Array]:
        """Predict the outputs at inputs [point, input], and their errors, each [point, output].

        An error is the weighted rms of the leave-one-out errors of the nearby simulations.
        """
        distance = cdist(inputs / self._lengths, self._points)
        squares = distance**2
        # Softened by the third-nearest point, so that no one error decides.
        near = (squares + np.partition(squares, 2, axis=1)[:, 2:3] + 1e-12) ** -NEAREST_POWER
        error = np.sqrt(near @ self.left_out**2 / near.sum(axis=1, keepdims=True))
        return self._mean + _matern(distance) @ self._weights, error
