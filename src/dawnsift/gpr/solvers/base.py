"""What every solver takes and gives."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from dawnsift.core.units import Array
from dawnsift.gpr.data import GroupedData


@dataclass(frozen=True)
class Covariances:
    """A model's covariances at several points, or their derivatives in several directions.

    Nights n and m of one cell have the covariance `coherent` along frequency. If n = m, they also
    have `incoherent`, and `noise_scale` times the night's thermal noise. The first two are in units
    of `GroupedData.scale_k` squared, for each channel separation (lag) and baseline bin.
    """

    coherent: Array  # [point, lag, bin]
    incoherent: Array  # [point, lag, bin]
    noise_scale: Array  # [point]

    @classmethod
    def of_sky(cls, coherent: Array) -> Self:
        """Covariances that have only a coherent part [point, lag, bin], and no noise."""
        return cls(coherent, np.zeros_like(coherent), np.zeros(len(coherent)))

    def zeros(self) -> Self:
        """Covariances of the same shapes, filled with zeros."""
        return type(self)(*(np.zeros(each.shape) for each in vars(self).values()))

    def joined(self, other: Self) -> Self:
        """Concatenate these points or directions with those of `other`."""
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))


class Solver:
    """The log-likelihood of one set of data, for any covariances.

    If `centred`, the mean over frequency is projected out: see `solvers.mean`.
    """

    def __init__(self, data: GroupedData, centred: bool) -> None:
        self.data, self.centred = data, centred
        # The differences that replace the channels have a Jacobian of sqrt(channels).
        self._constant = sum(
            group.column_count
            / 2
            * (
                centred * math.log(len(group.channels))
                - (group.held.sum() - centred) * math.log(2 * math.pi)
            )
            for group in data.groups
        )

    def log_likelihoods(self, covariances: Covariances) -> Array:
        """ln p(data) [point], which is NaN where a covariance is not positive definite."""
        return np.asarray(self._constant + self._exponents(covariances))

    def gradients(self, covariances: Covariances) -> tuple[Array, Covariances]:
        """ln p(data) for each point, and its derivative by each entry of the covariances.

        With G = K^-1 y y^T K^-1 - K^-1, summed over the columns y, the derivative by the covariance
        at one lag is half the sum of G over the pairs of channels that have that lag.
        """
        gradient = covariances.zeros()
        return self._constant + self._exponents(covariances, gradient), gradient

    def _exponents(self, covariances: Covariances, gradient: Covariances | None = None) -> Array:
        """-(ln det K + y^T K^-1 y) / 2 for each point, summed over all the columns y.

        If a `gradient` is given, that of the result is added to it.
        """
        raise NotImplementedError
