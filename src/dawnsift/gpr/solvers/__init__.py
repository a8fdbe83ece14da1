"""The linear algebra of the Gaussian processes. A solver sees covariances, and never a model."""

from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.solvers.base import Solver
from dawnsift.gpr.solvers.lanes import OneNightLaneSolver, SeveralNightLaneSolver
from dawnsift.gpr.solvers.lapack import LapackSolver

__all__ = ["LapackSolver", "Solver", "fastest_solver"]

MOST_LANE_CHANNELS = 768  # beyond this, the lanes' matrices no longer fit in the processor's cache


def fastest_solver(data: GroupedData) -> type[Solver]:
    """The solver that suits the number of channels and of nights."""
    if len(data.axes.freq_hz) > MOST_LANE_CHANNELS:
        return LapackSolver
    return OneNightLaneSolver if data.night_count == 1 else SeveralNightLaneSolver
