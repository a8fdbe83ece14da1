"""The linear algebra of the Gaussian processes. A solver sees covariances, but never a model."""

from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.solvers.base import Solver
from dawnsift.gpr.solvers.equal_nights import EqualNightsSolver, has_equal_nights
from dawnsift.gpr.solvers.lanes import (
    MOST_UNTILED_CHANNELS,
    OneNightLaneSolver,
    SeveralNightLaneSolver,
)
from dawnsift.gpr.solvers.lapack import LapackSolver

__all__ = ["LapackSolver", "Solver", "fastest_solver"]


def fastest_solver(data: GroupedData) -> type[Solver]:
    """The solver that suits the nights and the number of channels."""
    if data.night_count == 1:
        return OneNightLaneSolver
    if has_equal_nights(data):
        return EqualNightsSolver
    wide = len(data.axes.freq_hz) > MOST_UNTILED_CHANNELS
    return LapackSolver if wide else SeveralNightLaneSolver
