"""Projecting out each cell's mean over frequency.

The mean is treated as unknown, so only the differences between channels are data. Any basis of
them gives the same likelihood. We take each channel's difference from the last one. With several
nights it is their common mean that is unknown, so a change of the mean between nights is data.
"""

import numpy as np
from scipy import linalg
from scipy.linalg.blas import dtrsm

from dawnsift.core import compiled
from dawnsift.core.units import Array


def differences(values: Array) -> Array:
    """Subtract the last channel from the others: [channel, ...] becomes [channel - 1, ...]."""
    return values[:-1] - values[-1]


def undifferenced(values: Array) -> Array:
    """The transpose of `differences`: it appends minus the sum along the first axis."""
    return np.concatenate([values, -values.sum(axis=0, keepdims=True)])


def difference_root(covariance: Array) -> Array:
    """The lower Cholesky factor of the covariance of the `differences`.

    `covariance` is that of the channels, [channel, channel]. The factor has one row and one column
    fewer.
    """
    return linalg.cholesky(differences(differences(covariance).T), True, True, check_finite=False)


@compiled.kernel()
def _stationary_differences(lags: Array, lag_index: Array, diagonal: Array) -> Array:
    size = len(diagonal) - 1
    shift = lags[lag_index[size, :size]] - (lags[0] + diagonal[size]) / 2
    upper = np.empty((size, size))
    for i in range(size):
        for j in range(i, size):
            upper[i, j] = lags[lag_index[i, j]] - shift[i] - shift[j]
        upper[i, i] += diagonal[i]
    return upper


def stationary_difference_root(lags: Array, lag_index: Array, diagonal: Array) -> Array:
    """The `difference_root` of a stationary covariance plus a diagonal, in one pass over memory.

    The covariance is `lags[lag_index]` [channel, channel], with `diagonal` [channel] added.
    """
    lower = _stationary_differences(lags, lag_index, diagonal).T
    return linalg.cholesky(lower, True, True, check_finite=False)


def whitening(root: Array) -> Array:
    """The matrix W [channel - 1, channel] that whitens data and ignores their mean.

    `root` is the `difference_root` of their covariance C, and W C W^T is the identity.
    """
    return np.asarray(dtrsm(1, root, differences(np.eye(len(root) + 1)), lower=1))
