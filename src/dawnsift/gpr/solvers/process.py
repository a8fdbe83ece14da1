"""The Gaussian process of one group of cells at one point of a model, in dense matrices.

Night n has y_n = c + e_n. The coherent part c has the covariance K. The incoherent part and the
noise, e_n, have A_n. All that the nights say of c is in their weighted mean

    m = P^-1 sum_n A_n^-1 y_n,  with  P = sum_n A_n^-1,

whose error has the covariance P^-1. So whatever concerns the sky is worked out as for one night
with the data m and the noise P^-1, at a cost in proportion to the number of nights. A channel that
a night lacks is a row and a column of zeros in A_n^-1.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import linalg
from scipy.linalg.lapack import dpotri

from dawnsift.core.units import Array
from dawnsift.gpr.data import CellGroup, GroupedData
from dawnsift.gpr.solvers.base import Covariances
from dawnsift.gpr.solvers.mean import difference_root, stationary_difference_root, whitening


def inverse_from_root(root: Array) -> Array:
    """The inverse of the matrix that has this lower Cholesky factor."""
    lower = dpotri(root, lower=1)[0]
    whole = lower + lower.T
    whole.flat[:: len(root) + 1] /= 2
    return np.asarray(whole)


def _inverse(covariance: Array) -> tuple[Array, float]:
    """The inverse and the log-determinant of a positive matrix."""
    root = linalg.cholesky(covariance, lower=True, check_finite=False)
    return inverse_from_root(root), 2 * float(np.log(np.diag(root)).sum())


class GroupProcess:
    """The Gaussian process of one group of cells, at one point of a model's parameters.

    All is in the data's units, and the symbols are those of the module's docstring. A matrix that
    is not positive definite raises `LinAlgError`.

    Parameters
    ----------
    group : CellGroup
    coherent, incoherent : array [lag]
        The covariances that the nights do and do not share, in the group's baseline bin.
    noise_scale : float
        The factor on the variance of the thermal noise.

    Attributes
    ----------
    mean : array [channel, column]
        m, the weighted mean of the nights.
    precisions : array [night, channel, channel]
        Each A_n^-1. It is only there if the group has several nights.
    night_exponent : float
        The part of the log-likelihood that the differences between nights give, less its constant.
    """

    def __init__(self, group: CellGroup, coherent: Array, incoherent: Array, noise_scale: float):
        self.group, self.noise_scale = group, noise_scale
        self._coherent_lags, self._incoherent_lags = coherent, incoherent
        self.mean, self.night_exponent = group.columns[0], 0.0
        if self.several_nights:
            self._combine_nights()

    @cached_property
    def coherent(self) -> Array:
        """The covariance K that all nights share, as [channel, channel]."""
        return self._coherent_lags.take(self.group.lag_index)

    @cached_property
    def mean_error(self) -> Array:
        """The covariance P^-1 of the error of the nights' mean, m - c, as [channel, channel].

        For several nights, `_combine_nights` sets it instead.
        """
        return self.night_covariance(0)

    @property
    def several_nights(self) -> bool:
        """Whether more than one night holds this group's cells."""
        return len(self.group.nights) > 1

    def night_covariance(self, night: int) -> Array:
        """One night's incoherent covariance plus its noise, A_n, as [channel, channel].

        It has no noise in the channels that the night lacks.
        """
        covariance, noise = (
            self._incoherent_lags.take(self.group.lag_index),
            self.group.noise[night],
        )
        covariance.flat[:: len(noise) + 1] += self.noise_scale * np.where(noise < np.inf, noise, 0)
        return covariance

    def _combine_nights(self) -> None:
        group = self.group
        self.precisions, log_det = np.zeros((len(group.nights), *group.lag_index.shape)), 0.0
        for night, held in enumerate(group.held):
            own = np.ix_(held, held) if not held.all() else ...
            self.precisions[night][own], night_log_det = _inverse(self.night_covariance(night)[own])
            log_det += night_log_det
        self.mean_error, precision_log_det = _inverse(self.precisions.sum(axis=0))
        # Taking out a rough mean first keeps bright foregrounds out of the rounding errors.
        rough = group.mean_columns
        offsets = group.columns - rough
        weighted = self.precisions @ offsets
        shift = self.mean_error @ weighted.sum(axis=0)
        self.mean = rough + shift
        scatter = np.sum(weighted * (offsets - shift))
        self.night_exponent = -(group.column_count * (log_det + precision_log_det) + scatter) / 2

    @cached_property
    def total(self) -> Array:
        """The covariance of `mean`, as [channel, channel]."""
        return np.asarray(self.coherent + self.mean_error)

    @cached_property
    def root(self) -> Array:
        """The lower Cholesky factor of the covariance of the `differences` of `mean`."""
        if self.several_nights:
            return difference_root(self.total)
        lags, noise = self._coherent_lags + self._incoherent_lags, self.group.noise[0]
        return stationary_difference_root(lags, self.group.lag_index, self.noise_scale * noise)

    @cached_property
    def whiten(self) -> Array:
        """The whitening matrix W [channel - 1, channel], for which W `total` W^T = 1.

        It ignores the mean over frequency.
        """
        return whitening(self.root)

    @cached_property
    def solved(self) -> Array:
        """The nights' mean weighted by its inverse covariance, W^T W m, as [channel, column].

        A coherent component's covariance times this is its conditional mean.
        """
        return np.asarray(self.whiten.T @ (self.whiten @ self.mean))

    @cached_property
    def sky(self) -> Array:
        """The conditional mean [channel, column] of the coherent part, with its frequency mean."""
        return np.asarray(self.mean - self.mean_error @ self.solved)

    @cached_property
    def night_solved(self) -> Array:
        """Each night's data weighted by the inverse covariance, as [night, channel, column].

        An incoherent component's covariance times this is its conditional mean.
        """
        if not self.several_nights:
            return self.solved[None]
        return np.asarray(self.precisions @ (self.group.columns - self.sky))


def processes(
    data: GroupedData, covariances: Covariances, point: int = 0
) -> Iterator[GroupProcess]:
    """Each group's process at one point of the covariances."""
    coherent, incoherent = covariances.coherent[point].T, covariances.incoherent[point].T
    scale = covariances.noise_scale[point]
    for group in data.groups:
        yield GroupProcess(group, coherent[group.bin], incoherent[group.bin], scale)
