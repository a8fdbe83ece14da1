"""Smooth noise levels. Taken channel by channel, a realisation's own scatter looks like signal."""

import numpy as np
from numpy.polynomial import legendre
from scipy import ndimage, special

from dawnsift.core.units import Array

SIGMAS = 5  # that a further term, or a level of its own, must be worth
MOST_DEGREE = 4
MEDIAN_WIDTH, ROUNDS = 7, 4
MAD_PER_SIGMA = 0.6745


def _polynomial(x: Array, y: Array, error: Array, least: int) -> Array:
    """The coefficients of the lowest degree that the points call for."""
    most = min(MOST_DEGREE, (len(np.unique(x)) - 1) // 2)
    fits = [legendre.legfit(x, y, d, w=1 / error) for d in range(min(least, most), most + 1)]
    costs = [np.sum(((y - legendre.legval(x, c)) / error) ** 2) + SIGMAS**2 * len(c) for c in fits]
    return fits[np.argmin(costs)]


def _level(axis: Array, total: Array, count: Array, spectral: bool) -> Array:
    x = np.log(axis)
    x = (2 * x - x.min() - x.max()) / (np.ptp(x) or 1)
    known = np.flatnonzero(count > 0)
    known = known[np.argsort(x[known], kind="stable")]
    mean, error = total[known] / count[known], np.sqrt(special.polygamma(1, count[known]))
    y = np.log(mean)
    fitted = ndimage.median_filter(y, MEDIAN_WIDTH, mode="mirror")
    for _ in range(ROUNDS):
        scatter = error * max(1, np.median(np.abs(y - fitted) / error) / MAD_PER_SIGMA)
        usual = np.abs(y - fitted) <= SIGMAS * scatter
        terms = _polynomial(x[known][usual], y[usual], scatter[usual], int(spectral))
        fitted = legendre.legval(x[known], terms)
    level = np.exp(legendre.legval(x.clip(x[known[0]], x[known[-1]]), terms))
    level *= np.average((mean / level[known])[usual], weights=count[known][usual])
    own = np.abs(y - fitted) > SIGMAS * (error if spectral else scatter)
    level[known[own]] = mean[own]
    return np.asarray(level)


def by_frequency(freq_hz: Array, total: Array, count: Array) -> Array:
    """Fit a smooth noise level against frequency.

    Its logarithm is a polynomial in that of frequency. A channel that chance cannot have put so far
    from it keeps its own mean, as one at the edge of a filter does.

    Parameters
    ----------
    freq_hz : array [channel]
    total : array [channel]
        Sums of squared complex values.
    count : array [channel]
        The number of independent values in each sum. At least one must not be zero.

    Returns
    -------
    array [channel]
        The expectation of `total / count`.
    """
    return _level(freq_hz, total, count, spectral=True)


def by_baseline(length: Array, total: Array, count: Array) -> Array:
    """Fit a smooth noise level [cell] against baseline `length` [cell], as `by_frequency` does.

    The cells' weights are only approximate. So a cell keeps its own mean only if it stands out from
    the scatter of the others, which may be more than chance gives.
    """
    return _level(length, total, count, spectral=False)
