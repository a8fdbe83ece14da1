"""The likelihood of nights that all have the same noise and the same flags.

The mean of N such nights has the covariance K + A / N. The N - 1 orthonormal differences between
them each have A, and are independent of it. So two likelihoods of one night serve, whatever N is.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.linalg import helmert

from dawnsift.core.units import Array
from dawnsift.gpr.data import CellGroup, GroupedData
from dawnsift.gpr.solvers.base import Covariances, Solver
from dawnsift.gpr.solvers.lanes import OneNightLaneSolver


def has_equal_nights(data: GroupedData) -> bool:
    """Whether every night has every cell and channel, with the same noise."""
    return all(
        group.noise.shape == (data.night_count, len(data.axes.freq_hz))
        and np.all(group.noise == group.noise[0])
        for group in data.groups
    )


def _mean(group: CellGroup) -> CellGroup:
    columns, noise = group.mean_columns[None], group.mean_noise[None]
    return replace(group, nights=group.nights[:1], columns=columns, noise=noise)


def _differences(group: CellGroup) -> CellGroup:
    count = len(group.nights)
    columns = np.hstack([*np.tensordot(helmert(count), group.columns, 1)])[None]
    cells = np.tile(group.cells, count - 1)
    return replace(
        group, nights=group.nights[:1], cells=cells, columns=columns, noise=group.noise[:1]
    )


class EqualNightsSolver(Solver):
    """A solver for nights with the same noise and flags: see `has_equal_nights`."""

    def __init__(self, data: GroupedData, centred: bool) -> None:
        super().__init__(data, centred)

        def solver(part: Callable[[CellGroup], CellGroup], centred: bool) -> OneNightLaneSolver:
            groups = [part(group) for group in data.groups]
            return OneNightLaneSolver(replace(data, groups=groups, night_count=1), centred)

        self._of_mean, self._of_differences = solver(_mean, centred), solver(_differences, False)
        values = sum(group.columns[0].size for group in data.groups)
        self._constant -= values / 2 * math.log(data.night_count)  # the mean is not orthonormal

    def _exponents(self, covariances: Covariances, gradient: Covariances | None = None) -> Array:
        values, share = np.zeros(len(covariances.noise_scale)), 1 / self.data.night_count
        for solver, of_coherent, of_incoherent in (
            (self._of_mean, 1, share),
            (self._of_differences, 0, 1),
        ):
            total = of_coherent * covariances.coherent + of_incoherent * covariances.incoherent
            own = replace(covariances, coherent=total)
            by_total = gradient and own.zeros()
            values += solver._exponents(own, by_total)
            if gradient and by_total:
                gradient.coherent[...] += of_coherent * by_total.coherent
                gradient.incoherent[...] += of_incoherent * by_total.coherent
                gradient.noise_scale[...] += by_total.noise_scale
        return values
