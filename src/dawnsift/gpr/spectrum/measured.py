"""Which k bins the data measure, and which a model can only infer from its kernel's shape.

This is the one meaning of `measured`, for a model's spectrum and for an injected signal alike.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.model import Model
from dawnsift.gpr.solvers.mean import difference_root, whitening
from dawnsift.gpr.specification import SIGNAL
from dawnsift.gpr.spectrum.response import Response

MEASURED_SIGMAS = 3.0
LEAST_IN_VIEW = 0.85


@dataclass(frozen=True)
class Reach:
    """What the data can measure, beside the foregrounds that a model has at one `point`."""

    model: Model
    point: Array
    estimator: Estimator
    response: Response

    @classmethod
    def of(cls, model: Model, fitted: Result, estimator: Estimator) -> Self:
        """Find what the data can measure at the best point of a fit."""
        return cls(model, fitted.best, estimator, Response.of(model, fitted, estimator))

    def share_in_view(self, covariance: Array) -> Array:
        """The signal power that the data determine, as a fraction of that with no foregrounds.

        The signal has this `covariance` [lag, bin] in K^2, and the result is [k bin]. The frequency
        taper mixes neighbouring delays, so even a bin beside the foregrounds is partly hidden.
        """
        estimator, model, point = self.estimator, self.model, self.point
        axes, own = model.data.axes, covariance / model.data.scale_k**2
        (foregrounds,) = model.covariances(point[None], set(model.sky) - {SIGNAL}).coherent
        determined = np.zeros((2, len(estimator.shells.k)))
        for process, weights in zip(model.processes(point), estimator.row_weights, strict=True):
            group = process.group
            cross = estimator.basis @ own[axes.band_lag_index, group.bin]
            cross = cross[:, axes.channels[group.channels]]
            bare = own[group.lag_index, group.bin] + process.mean_error
            whiten = whitening(difference_root(bare + foregrounds[group.lag_index, group.bin]))
            determined[0] += weights @ np.sum((cross @ whiten.T) ** 2, axis=1)
            determined[1] += weights @ np.sum(cross * np.linalg.solve(bare, cross.T).T, axis=1)
        return np.asarray(determined[0] / np.maximum(determined[1], np.finfo(float).tiny))

    def measured(self, delta2: Array, covariance: Array) -> Array:
        """Whether the data measure a signal, in each k bin.

        They do where its power stands out of the bin's error and of the foregrounds that leak in,
        and where the foregrounds leave most of it in view.

        Parameters
        ----------
        delta2 : array [k bin]
            The signal's power in mK^2.
        covariance : array [lag, bin]
            Its covariance in K^2.
        """
        response = self.response
        least = np.maximum(MEASURED_SIGMAS * response.band_power_errors, response.leak)
        return np.asarray((delta2 > least) & (self.share_in_view(covariance) >= LEAST_IN_VIEW))

    def measured_of_model(self, delta2: Array) -> Array:
        """Whether the data measure the model's own signal, in each k bin.

        `delta2` [k bin] is that signal's recovered power, in mK^2.
        """
        (signal,) = self.model.covariances(self.point[None], [SIGNAL]).coherent
        return self.measured(delta2, signal * self.model.data.scale_k**2)
