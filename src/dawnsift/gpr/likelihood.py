"""The marginal likelihood, at a cost that does not depend on the number of uv cells."""

import numpy as np

from dawnsift.gpr import cholesky
from dawnsift.gpr.lanes import WIDTH
from dawnsift.gpr.model import Model
from dawnsift.units import Array

POINTS_PER_BATCH = 32  # keeps the kernels' temporary arrays in the processor's cache


def _scatter_root(columns: Array) -> Array:
    """A lower-triangular R with R R^T = Y Y^T."""
    upper = np.linalg.qr(columns.T, mode="r")
    return np.pad(upper, ((0, len(columns) - len(upper)), (0, 0))).T


def _in_lanes(by_bin: Array) -> Array:
    """[value, bin] as [group, value, lane]. Spare lanes repeat the last bin."""
    padded = np.pad(by_bin, ((0, 0), (0, -by_bin.shape[1] % WIDTH)), mode="edge")
    lanes = cholesky.aligned(padded.shape[1] // WIDTH, len(padded))
    lanes[...] = padded.reshape(len(padded), -1, WIDTH).transpose(1, 0, 2)
    return lanes


class Likelihood:
    """ln p(data | point) for points [point, parameter], or -inf if a covariance is not positive.

    If `centred`, the mean over frequency is projected out of both the data and the covariance.
    Differences from the last channel span that space, and have a Jacobian of sqrt(channels).
    """

    def __init__(self, model: Model, centred: bool = True) -> None:
        data, self._model = model.data, model
        self.calls = self.rejected = 0
        size = len(data.freq_hz) - centred
        columns = [(each - each[-1])[:-1] if centred else each for each in data.columns]
        counts = np.array([each.shape[1] for each in columns], float)
        roots = np.stack([cholesky.pack_root(_scatter_root(each)) for each in columns], axis=1)
        self._data = (
            np.ascontiguousarray(data.lag_index[:size, :size], np.int32),
            np.ascontiguousarray(data.lag_index[-1, : size * centred], np.int32),
            _in_lanes(data.noise),
            _in_lanes(roots),
            counts,
        )
        self._work = cholesky.workspace(size, len(data.lag_mhz))
        jacobian = np.log(len(data.freq_hz)) * centred
        self._constant = counts.sum() / 2 * (jacobian - size * np.log(2 * np.pi))

    def __call__(self, points: Array) -> Array:
        values = np.empty(len(points))
        for start in range(0, len(points), POINTS_PER_BATCH):
            batch = slice(start, start + POINTS_PER_BATCH)
            covariance, noise_scale = self._model.covariance(points[batch])
            values[batch] = cholesky.log_likelihoods(
                covariance, noise_scale, self._data, self._work
            )
        failed = ~np.isfinite(values)
        values[failed] = -np.inf
        self.calls += len(points)
        self.rejected += int(failed.sum())
        return np.asarray(values + self._constant)

    def on_unit_cube(self, unit: Array) -> Array:
        return self(self._model.from_unit(unit))
