"""The likelihood by LAPACK. It serves wide bands, and checks the faster solvers."""

from contextlib import suppress

import numpy as np
from scipy import linalg
from scipy.linalg.blas import dtrsm

from dawnsift.core.units import Array
from dawnsift.gpr.solvers.base import Covariances, Solver
from dawnsift.gpr.solvers.mean import differences, undifferenced
from dawnsift.gpr.solvers.process import GroupProcess, inverse_from_root, processes


def _add_gradient(
    process: GroupProcess, solved: Array, precision: Array, gradient: Covariances, point: int
) -> None:
    """`precision` is the inverse covariance of the nights' mean; `solved` is it times the mean."""
    group, count = process.group, process.group.column_count

    def lag_sums(matrix: Array) -> Array:
        return np.bincount(group.lag_index.ravel(), matrix.ravel(), gradient.coherent.shape[1]) / 2

    of_mean = solved @ solved.T - count * precision
    gradient.coherent[point, :, group.bin] += (sums := lag_sums(of_mean))
    of_nights = of_mean[None]
    if process.several_nights:
        error, own = process.mean_error, process.precisions
        left = group.columns - (process.mean - error @ solved)  # less the sky's conditional mean
        of_nights = own @ (left @ left.mT + count * (error - error @ precision @ error)) @ own
        of_nights -= count * own
        sums = lag_sums(of_nights.sum(axis=0))
    gradient.incoherent[point, :, group.bin] += sums
    gradient.noise_scale[point] += (
        np.diagonal(of_nights, 0, 1, 2)[group.held] @ group.noise[group.held] / 2
    )


class LapackSolver(Solver):
    """A solver for any number of nights, which takes one point and one group at a time."""

    def _exponent(self, process: GroupProcess, gradient: Covariances | None, point: int) -> float:
        if self.centred:
            root, columns = process.root, differences(process.mean)
        else:
            root, columns = linalg.cholesky(process.total, lower=True), process.mean
        white = dtrsm(1, root, columns.T, side=1, lower=1, trans_a=1)
        if gradient:
            solved, precision = dtrsm(1, root, white, side=1, lower=1).T, inverse_from_root(root)
            if self.centred:
                solved, precision = undifferenced(solved), undifferenced(undifferenced(precision).T)
            _add_gradient(process, solved, precision, gradient, point)
        log_det = 2 * np.log(np.diag(root)).sum()
        return float(process.night_exponent - (len(white) * log_det + np.sum(white**2)) / 2)

    def _exponents(self, covariances: Covariances, gradient: Covariances | None = None) -> Array:
        values = np.full(len(covariances.noise_scale), np.nan)
        for point in range(len(values)):
            with suppress(linalg.LinAlgError):
                groups = processes(self.data, covariances, point)
                values[point] = sum(self._exponent(each, gradient, point) for each in groups)
        return values
