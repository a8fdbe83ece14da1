"""The power in each k bin, and an upper limit on it, with no shape assumed for the signal.

A fitted model only weights the data here: see `spectrum.quadratic`. No foreground is subtracted,
so a wrong model makes the limit weaker, and never too low.
"""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from scipy.special import gammaincinv, ndtri

from dawnsift.core.units import Array
from dawnsift.gpr.data import CellGroup, GroupedData
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.results import CrossNight
from dawnsift.gpr.solvers.base import Covariances
from dawnsift.gpr.solvers.process import processes
from dawnsift.gpr.spectrum.quadratic import GroupEstimate, Moments

CONFIDENCE = 0.95
LEAST_OWN_SHARE = 1 / 3  # of a bin's response, that must be to the bin itself
TINY = 1e-100


def _scatter_excess(estimates: list[GroupEstimate], total: Moments) -> Array:
    """The variance that the scatter between cells shows, over the model's, or one if that is more.

    This counts whatever the model lacks, such as incoherent power or cells of uneven noise.
    """
    residuals, responses = [], []
    for each in estimates:
        moments = each.moments
        residuals.append(each.cells - 2 * (moments.coherent + moments.noise)[:, None])
        responses.append(np.broadcast_to(2 * moments.own_response[:, None], each.cells.shape))
    residual, response = np.hstack(residuals), np.hstack(responses)
    residual -= response * (residual.sum(axis=1) / total.own_response)[:, None]
    return np.maximum(np.sum(residual**2, axis=1) / total.variance, 1)


def _coherence(estimates: list[GroupEstimate], groups: list[CellGroup], nights: int) -> Array:
    """Each pair of nights' correlation coefficient [k bin, night, night], in shared cells."""
    cross, auto = np.zeros((2, len(estimates[0].products), nights, nights))
    for each, group in zip(estimates, groups, strict=True):
        rows, columns = np.ix_(group.nights, group.nights)
        cross[:, rows, columns] += each.products
        auto[:, rows, columns] += np.diagonal(each.products, 0, 1, 2)[..., None]
    size = np.sqrt(np.abs(auto * auto.mT))
    return np.divide(cross, size, np.full_like(cross, np.nan), where=size > 0)


@dataclass(frozen=True)
class ShapeFreePower:
    """A quadratic estimate of the power that the nights share, or of all one night's power.

    Arrays are [k bin]. `power`, `error`, `noise` and `modelled` are Delta^2 in mK^2, as if all that
    a bin's estimator sees were in that bin. Other bins can only add to it, so a signal cannot hide
    from `power`.
    """

    power: Array  # with the noise still in it, if there is one night
    error: Array  # with sample variance
    noise: Array  # what the thermal noise adds to `power`: zero for several nights
    modelled: Array  # what the model's coherent components add to it
    own_share: Array  # of the response to a flat spectrum, that is to the bin itself
    modes: Array  # the number of independent complex values of the sky that the bin holds
    coherence: Array  # [k bin, night, night]

    @classmethod
    def of(cls, data: GroupedData, covariances: Covariances, estimator: Estimator) -> Self:
        """Estimate the power, weighting the data by the first point of a model's `covariances`."""
        usable = [each for each in data.groups if len(each.nights) > 1 or data.night_count == 1]
        estimates = [
            GroupEstimate.of(process, estimator.shell_covariances[..., process.group.bin])
            for process in processes(replace(data, groups=usable), covariances)
        ]
        counts = np.array([group.column_count for group in usable])
        sums = (counts @ [getattr(e.moments, f.name) for e in estimates] for f in fields(Moments))
        total = Moments(*(np.where(each == 0, TINY, each) for each in sums))

        correlation = data.power_correlation((1 - total.noise_share / counts.sum()).clip(0, 1))
        variance = total.variance * correlation * _scatter_excess(estimates, total)
        response = total.own_response
        return cls(
            sum(each.cells.sum(axis=1) for each in estimates) / response,
            np.sqrt(variance) / response,
            total.noise / response,
            total.coherent / response,
            response / (total.white_response * estimator.white_variance),
            response**2 / (total.own_variance * data.correlation),
            _coherence(estimates, usable, data.night_count),
        )

    def limit_on(self, excess: Array) -> Array:
        """The 95% upper limit [k bin] in mK^2, given the `excess` of `power` over the noise.

        A negative excess counts as zero. The limit is the power that would give so low an estimate
        one time in twenty, so its own sample variance counts.
        """
        limit = np.maximum(excess, 0) + ndtri(CONFIDENCE) * self.error
        modes = np.maximum(self.modes, 0.5)
        lowest_share = gammaincinv(modes, 1 - CONFIDENCE) / modes
        limit += np.maximum(limit - self.modelled, 0) * (1 / lowest_share - 1)
        return np.where(self.error < TINY**-0.25, limit, np.inf)

    def cross_night(self, k_h_mpc: Array) -> CrossNight:
        """The cross-night power and its error in mK^2, normalised so that a flat P(k) is unbiased.

        Where foregrounds push the estimator's window mostly out of its own bin, both are larger.
        """
        scale = np.maximum(self.own_share, LEAST_OWN_SHARE)
        power, error = self.power * scale, self.error * scale
        return CrossNight(
            k_h_mpc=k_h_mpc, delta2_mk2=power, sigma_mk2=error, coherence=self.coherence
        )


def thermal_limit(data: GroupedData, covariances: Covariances, estimator: Estimator) -> Array:
    """The 95% upper limit [k bin] in mK^2, if the data held nothing but their thermal noise."""
    nothing = np.zeros_like(covariances.coherent)
    silent = data.with_data(np.zeros(estimator.cube.data.shape))
    noise = Covariances(nothing, nothing, covariances.noise_scale)
    return ShapeFreePower.of(silent, noise, estimator).limit_on(np.zeros(1))
