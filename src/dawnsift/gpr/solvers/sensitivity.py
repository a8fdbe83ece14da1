"""How one group's likelihood answers small changes of its covariance.

For a covariance K with the derivatives K_i, and n columns y, the gradient of ln L (the score) is
(sum y^T K^-1 K_i K^-1 y - n tr(K^-1 K_i)) / 2. The Fisher matrix is n tr(K^-1 K_i K^-1 K_j) / 2.
Here they are split between the nights' mean and the differences of nights: see `solvers.process`.
"""

import numpy as np

from dawnsift.core.units import Array
from dawnsift.gpr.solvers.base import Covariances
from dawnsift.gpr.solvers.process import GroupProcess


def _traces(left: Array, right: Array) -> Array:
    """tr(left_i right_j) for two stacks of matrices, as [i, j]."""
    return np.asarray(left.reshape(len(left), -1) @ right.mT.reshape(len(right), -1).T)


class Sensitivity:
    """The score and the Fisher matrix of one group, in each of some directions.

    Attributes
    ----------
    changes : array [direction, (channel - 1)^2]
        The derivative of the covariance of the nights' mean, once that is whitened.
    score : array [direction]
    fisher : array [direction, direction]
    """

    def __init__(self, process: GroupProcess, directions: Covariances) -> None:
        self._process, self._directions = process, directions
        group, whiten = process.group, process.whiten
        self._nightly = np.flatnonzero(
            directions.incoherent.any(axis=(1, 2)) | (directions.noise_scale != 0)
        )
        changes = directions.coherent[..., group.bin].take(group.lag_index, axis=1)
        self.score, self.fisher = np.zeros(len(changes)), np.zeros((len(changes), len(changes)))
        if self._nightly.size:
            several = process.several_nights
            changes[self._nightly] += self._through_nights() if several else self._of_night(0)
        self.changes = (whiten @ changes @ whiten.T).reshape(len(changes), -1)
        white = whiten @ process.mean
        self.score += self.along(white @ white.T / group.column_count - np.eye(len(white)))
        self.fisher += group.column_count / 2 * (self.changes @ self.changes.T)

    def along(self, matrix: Array) -> Array:
        """What an excess covariance of the nights' mean adds to the expected score [direction].

        `matrix` is that excess once it is whitened, as [channel - 1, channel - 1].
        """
        return np.asarray(self._process.group.column_count / 2 * (self.changes @ matrix.ravel()))

    def _of_night(self, night: int) -> Array:
        """The derivatives of A_n, in those directions that change it."""
        group, directions, chosen = self._process.group, self._directions, self._nightly
        changes = directions.incoherent[chosen, :, group.bin].take(group.lag_index, axis=1)
        noise, diagonal = np.where(group.held[night], group.noise[night], 0), group.channels.size
        changes[:, range(diagonal), range(diagonal)] += directions.noise_scale[chosen, None] * noise
        return np.asarray(changes)

    def _through_nights(self) -> Array:
        """Add what the nights' differences give, and return the derivatives of P^-1."""
        process, chosen = self._process, self._nightly
        count, error = process.group.column_count, process.mean_error
        gain = process.whiten @ error
        explained = gain.T @ gain
        sky_variance = error - explained  # the conditional covariance of the coherent part
        score, fisher = np.zeros(len(chosen)), np.zeros((len(chosen), len(chosen)))
        of_precision = np.zeros((len(chosen), *error.shape))  # minus the derivatives of P
        for night, precision in enumerate(process.precisions):
            changes, solved = self._of_night(night), process.night_solved[night]
            weighted = precision @ changes
            of_precision += weighted @ precision
            score += np.tensordot(changes, solved @ solved.T - count * precision, 2)
            fisher += _traces(weighted - 2 * (precision @ sky_variance) @ weighted, weighted)
        # The part that the mean gives is taken out here, since `__init__` adds it.
        of_mean = error @ process.solved
        score += np.tensordot(of_precision, count * error - of_mean @ of_mean.T, 2)
        for matrix, sign in ((sky_variance, 1), (explained, -1)):
            product = matrix @ of_precision
            fisher += sign * _traces(product, product)
        self.score[chosen] += score / 2
        self.fisher[np.ix_(chosen, chosen)] += count / 2 * fisher
        return np.asarray(error @ of_precision @ error)
