"""What the data say about the power in each k bin, with no shape assumed for the signal.

The fitted covariance weights the data, and the power in each bin is a free parameter beside the
model's own. All of it is to first order about the best fit, through the Fisher matrix.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fisher import (
    NOISE_SIGMAS,
    PRIOR_PRECISION,
    inverse,
    noise_factor,
    slopes,
    whitened_bins,
)
from dawnsift.gpr.model import Model
from dawnsift.gpr.signal_kernels import band_covariances
from dawnsift.gpr.specification import SIGNAL
from dawnsift.sampling.result import Result
from dawnsift.units import Array

VISIBLE_SIGMAS, AGREED_SIGMAS = 2.0, 3.0


def _least_noise(model: Model, point: Array) -> float:
    """The share of the expected noise that is surely there. A clear shortfall is counted twice,
    since its estimate takes some of the signal for noise.
    """
    factor, sigmas = noise_factor(model, point)
    return float(np.clip(2 * factor - 1 if sigmas < -NOISE_SIGMAS else factor, 0, 1))


@dataclass(frozen=True)
class Response:
    """Each is for the estimator's k bins, in mK^2."""

    free: Array  # the power, fitted along with every other bin's and with the foregrounds
    free_error: Array
    leak: Array  # the foregrounds that the model's weighting lets through
    limit: Array  # 95% upper limit on all but thermal noise that the weighting lets through
    window: Array  # [reported, true]: the change in what the model reports, for one in the sky

    def visible(self, delta2: Array) -> Array:
        """In which bins this much power stands out of the noise and the foregrounds."""
        return (delta2 > VISIBLE_SIGMAS * self.free_error) & (delta2 > self.leak)

    def clear(self, delta2: Array) -> Array:
        """In which the foregrounds hide neither this power, nor the least that the noise allows."""
        return self.leak < np.maximum(delta2, VISIBLE_SIGMAS * self.free_error)

    def measured(self, delta2: Array) -> Array:
        """In which the data alone give this power, and not only through a kernel's shape."""
        return self.visible(delta2) & (np.abs(delta2 - self.free) < AGREED_SIGMAS * self.free_error)

    @classmethod
    def of(cls, model: Model, fitted: Result, estimator: Estimator) -> Self:
        data, point, k = model.data, fitted.best, estimator.shells.k
        # Directions in which the covariance can change: the bins, all other k, and the parameters.
        bins = np.array([band_covariances(each, data)[0] for each in estimator.shells.edges])
        bins *= (2 * np.pi**2 / k**3 / estimator.power_per_k2 / data.scale_k**2)[:, None, None]
        beyond = band_covariances(
            np.array([0, *estimator.shells.edges.flat[[0, -1]], np.inf]), data
        )[::2]
        own_slopes, scale_slopes = slopes(model, point)
        directions, shells = np.r_[bins, beyond, own_slopes], slice(len(k))
        first = len(directions) - len(point)

        (signal,), _ = model.covariance(point[None], [SIGNAL])
        (others,), _ = model.covariance(point[None], [n for n in model.sky if n != SIGNAL])
        fisher, direct = np.zeros((len(directions),) * 2), np.zeros((len(k), len(directions)))
        score, seen, noise, leak = sums = np.zeros((4, len(directions)))
        whitened = whitened_bins(model, point, directions, np.r_[np.zeros(first), scale_slopes])
        for b, each in enumerate(whitened):
            foregrounds = each.whiten @ others[data.lag_index, b] @ each.whiten.T
            fisher += each.fisher
            sums += [each.score, *map(each.along, (each.scatter, each.thermal, foregrounds))]
            cross = (estimator.basis @ signal[data.band_lag_index, b])[:, data.channels]
            gain = cross @ each.whiten.T
            weighted = gain.T * estimator.row_weights[b][:, None] @ gain
            direct += weighted.reshape(len(k), -1) @ each.changes.T * data.scale_k**2
        precision = fisher + np.diag(PRIOR_PRECISION * (np.arange(len(directions)) >= first))

        # The reported power is the signal kernel's own, plus the data's departure from the model.
        of_signal = np.array([name == SIGNAL for name, _ in model.priors])
        own = estimator.expected(own_slopes * of_signal[:, None, None] * data.scale_k**2).T
        moves = inverse(precision[first:, first:]) @ fisher[first:, shells]
        window = direct[:, shells] + (own - direct[:, first:]) @ moves

        kept = np.r_[np.ones(first, bool), ~of_signal]
        covariance = inverse(precision[np.ix_(kept, kept)])
        free = estimator.expected(signal * data.scale_k**2) + covariance[shells] @ score[kept]

        # Other bins and foregrounds can only add to this estimate, so the signal cannot hide from it.
        level = _least_noise(model, point)
        information = np.maximum(np.diag(fisher)[shells], 1e-100)
        excess = np.maximum((seen - level * noise)[shells], 0) / information
        limit = excess + ndtri(0.95) * np.sqrt(data.correlation / information)
        error = np.sqrt(np.diag(covariance)[shells])
        return cls(free, error, leak[shells] / information, limit, window)
