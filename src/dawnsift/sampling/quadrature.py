"""One parameter, on a grid that closes in on the posterior: for a likelihood that is slow."""

import numpy as np
from scipy.special import logsumexp

from dawnsift.core.result import Result
from dawnsift.sampling.target import LogLikelihood

POINTS, ROUNDS, FINE = 12, 4, 4000
NEGLIGIBLE = 12.0  # nats below the peak


def quadrature(log_likelihood: LogLikelihood) -> Result:
    """Find the evidence and the posterior of one parameter, between 0 and 1, on a refined grid.

    Each round adds points across the range where the likelihood is not negligible. Between the
    points, ln L is taken to be linear.
    """
    points, values, low, high = np.empty(0), np.empty(0), 0.0, 1.0
    for number in range(ROUNDS):
        new = low + (high - low) * (np.arange(POINTS) + (0.5 + 0.382 * number) % 1) / POINTS
        points, order = np.unique(np.r_[points, new], return_index=True)
        values = np.r_[values, np.maximum(log_likelihood(new[:, None]), -1e30)][order]
        matter = np.flatnonzero(values > values.max() - NEGLIGIBLE)
        low, high = np.r_[0, points, 1][[matter[0], matter[-1] + 2]]
    fine = low + (high - low) * (np.arange(FINE) + 0.5) / FINE
    log_like, rough = (np.interp(fine, points[::step], values[::step]) for step in (1, 2))
    log_z, check = (
        float(logsumexp(each) + np.log((high - low) / FINE)) for each in (log_like, rough)
    )
    weights = np.exp(log_like - logsumexp(log_like))
    return Result(log_z, abs(log_z - check), fine[:, None], weights, log_like, "grid")
