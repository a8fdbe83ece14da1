"""What the data say about the power in each k bin, beside a model's foregrounds.

The fitted covariance weights the data, and the power in each bin is a free parameter beside the
model's own. All of it is to first order about the best fit, through the Fisher matrix.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fisher import PRIOR_PRECISION, covariance_derivatives, inverse
from dawnsift.gpr.kernels.signal import k_bin_covariances
from dawnsift.gpr.model import Model
from dawnsift.gpr.solvers.base import Covariances
from dawnsift.gpr.solvers.sensitivity import Sensitivity
from dawnsift.gpr.specification import SIGNAL


@dataclass(frozen=True)
class Response:
    """The band powers that the data give, and the window functions of a model's spectrum.

    `window` has no unit. The other arrays are Delta^2 [k bin] in mK^2.
    """

    band_powers: Array  # each fitted along with every other bin's, and with the foregrounds
    band_power_errors: Array
    leak: Array  # the coherent foregrounds that the model's weighting lets through
    window: Array  # [reported, true]: the change in what the model reports, for one in the sky

    @classmethod
    def of(cls, model: Model, fitted: Result, estimator: Estimator) -> Self:
        """Compute the response from the Fisher matrix, at the best point of a fit."""
        data, axes, point = model.data, model.data.axes, fitted.best
        # Directions in which the covariance can change: the bins, all other k, and the parameters.
        count, ends = len(estimator.shells.k), estimator.shells.edges.flat[[0, -1]]
        beyond = k_bin_covariances(np.array([0, *ends, np.inf]), axes)[::2]
        derivatives = covariance_derivatives(model, point)
        directions = Covariances.of_sky(np.r_[estimator.shell_covariances, beyond])
        first, shells = count + len(beyond), slice(count)
        directions, size = directions.joined(derivatives), first + len(point)

        (signal,) = model.covariances(point[None], [SIGNAL]).coherent
        (others,) = model.covariances(point[None], [n for n in model.sky if n != SIGNAL]).coherent
        fisher, direct = np.zeros((size, size)), np.zeros((count, size))
        score, leak = np.zeros((2, size))
        for process, row_weights in zip(model.processes(point), estimator.row_weights, strict=True):
            group, whiten, each = process.group, process.whiten, Sensitivity(process, directions)
            fisher, score = fisher + each.fisher, score + each.score
            leak += each.along(whiten @ others[group.lag_index, group.bin] @ whiten.T)
            cross = estimator.basis @ signal[axes.band_lag_index, group.bin]
            gain = cross[:, axes.channels[group.channels]] @ whiten.T
            weighted = gain.T * row_weights[:, None] @ gain
            direct += weighted.reshape(count, -1) @ each.changes.T * data.scale_k**2
        fisher, score, leak = (each / data.noise_correlation for each in (fisher, score, leak))
        precision = fisher + np.diag(PRIOR_PRECISION * (np.arange(size) >= first))

        # The reported power is the signal kernel's own, plus the data's departure from the model.
        of_signal = np.array([each.component == SIGNAL for each in model.free])
        own = derivatives.coherent * of_signal[:, None, None] * data.scale_k**2
        moves = inverse(precision[first:, first:]) @ fisher[first:, shells]
        window = direct[:, shells] + (estimator.expected(own).T - direct[:, first:]) @ moves

        kept = np.r_[np.ones(first, bool), ~of_signal]
        covariance = inverse(precision[np.ix_(kept, kept)])
        powers = estimator.expected(signal * data.scale_k**2) + covariance[shells] @ score[kept]
        information = np.maximum(np.diag(fisher)[shells], 1e-100)
        return cls(powers, np.sqrt(np.diag(covariance)[shells]), leak[shells] / information, window)
