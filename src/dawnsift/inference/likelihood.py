"""The 21-cm likelihood, with the forward model's own errors."""

import numpy as np
from scipy import optimize
from scipy.special import log_ndtr

from dawnsift.core.units import Array
from dawnsift.inference.forward import Prediction
from dawnsift.inference.measurements import Measurements

MOST_CORRELATION = 0.95
SCALE_BOUNDS = (0.5, 3.0)


def measure_correlation(data: Measurements, delta2: Array, scatter: Array) -> Array:
    """Estimate the correlation matrix [datum, datum] of one simulation's errors.

    `delta2` holds realisations of one model and `scatter` their stated errors, each
    [simulation, datum] in mK^2. A few realisations cannot give the whole matrix, so one that falls
    off exponentially in ln(1 + z) and ln k is fitted to them.
    """
    varies = delta2.std(axis=0) > 1e-3 * scatter.mean(axis=0)
    pairs = np.triu_indices(varies.sum(), 1)
    if not len(pairs[0]):
        return np.eye(len(data.z))
    apart = np.array([np.abs(each[:, None] - each) for each in (np.log1p(data.z), np.log(data.k))])
    measured = np.corrcoef(delta2[:, varies].T)[pairs]

    def model(values: Array) -> Array:
        return values[0] * np.exp(-np.tensordot(values[1:], apart, 1))

    def misses(values: Array) -> Array:
        return model(values)[np.ix_(varies, varies)][pairs] - measured

    best = optimize.least_squares(
        misses, [0.5, 1.0, 1.0], bounds=(0, [MOST_CORRELATION, 100, 100])
    ).x
    return model(best) + (1 - best[0]) * np.eye(len(data.z))


def measure_scale(data: Measurements, delta2: Array, scatter: Array) -> Array:
    """The ratio [datum] of the realisations' real scatter to their stated error, by redshift.

    The arguments are those of `measure_correlation`. Near the end of reionisation a few neutral
    islands set all the modes, so a count of modes understates the error. The ratio is clipped to
    `SCALE_BOUNDS`, so that one model's measurement does not dominate the others.
    """
    same = data.z[:, None] == data.z
    stated = same @ np.mean(scatter**2, axis=0)
    ratio = same @ delta2.var(axis=0, ddof=1) / np.where(stated > 0, stated, np.inf)
    return np.sqrt(ratio).clip(*SCALE_BOUNDS)


class SpectrumLikelihood:
    """The 21-cm likelihood of some models, as a function of the measured values.

    It is Gaussian for measurements, and one-sided for upper limits. The models' own errors are
    added to the data's covariance. `correlation` [datum, datum] is the covariance of their sample
    variance errors, in units of `model.scatter`.
    """

    def __init__(self, data: Measurements, correlation: Array, model: Prediction) -> None:
        covariance = (
            data.covariance + model.scatter[:, :, None] * correlation * model.scatter[:, None]
        )
        covariance += model.interpolation[:, :, None] ** 2 * np.eye(len(data.z))
        self._limit, self._model = data.is_limit, model.delta2
        self._limit_sigma = np.sqrt(np.diagonal(covariance, 0, 1, 2)[:, data.is_limit])
        measured = np.flatnonzero(~data.is_limit)
        self._root = np.linalg.cholesky(covariance[:, measured[:, None], measured])
        self._constant = -np.log(np.sqrt(2 * np.pi) * np.diagonal(self._root, 0, 1, 2)).sum(axis=1)

    def __call__(self, values: Array) -> Array:
        """The log-likelihood [point, data set] of measured Delta^2 [datum, data set] in mK^2."""
        residual = values - self._model[..., None]
        whitened = residual[:, ~self._limit]
        for row in range(whitened.shape[1]):  # forward substitution, for all points at once
            known = self._root[:, row : row + 1, :row] @ whitened[:, :row]
            whitened[:, row] = (whitened[:, row] - known[:, 0]) / self._root[:, row, row, None]
        limits = log_ndtr(residual[:, self._limit] / self._limit_sigma[..., None]).sum(axis=1)
        return self._constant[:, None] - np.sum(whitened**2, axis=1) / 2 + limits
