"""Forward models: the cylindrical spectrum and the neutral fraction at each redshift."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from dawnsift.core.progress import track
from dawnsift.core.units import Array
from dawnsift.formats.records import read_arrays, write_arrays
from dawnsift.settings.sky import CubeSeries
from dawnsift.sky.cubes import simulated_cubes
from dawnsift.spectra.cylindrical import CylindricalGrid

logger = logging.getLogger(__name__)

PARAMETERS = (
    "log_f_star",
    "alpha_star",
    "log_f_esc",
    "alpha_esc",
    "log_m_turn",
    "t_star",
    "log_l_x",
    "e0_ev",
)
NO_GAS = 1e-6  # a neutral fraction below this


def named(params: Array) -> dict[str, Array]:
    """Split values [point, parameter] into a column [point, 1] for each name in `PARAMETERS`."""
    return dict(zip(PARAMETERS, params.T[..., None], strict=True))


def model_grid(model: CubeSeries) -> CylindricalGrid:
    """The bins in which the spectra of a forward model are taken."""
    return CylindricalGrid.logarithmic(model.box_mpc, model.cells, (20, 24))


@dataclass(frozen=True)
class Simulations:
    """The spectra and the neutral fractions of some simulated models.

    Attributes
    ----------
    params : array [simulation, parameter]
        In the order of `PARAMETERS`.
    delta2 : array [simulation, redshift, k_perp, k_par]
        In mK^2, on the bins of `model_grid`.
    neutral : array [simulation, redshift]
        The mean neutral fraction.
    """

    params: Array  # [simulation, parameter]
    delta2: Array  # [simulation, redshift, k_perp, k_par]
    neutral: Array  # [simulation, redshift]; NaN for a simulation that failed

    def __len__(self) -> int:
        return len(self.params)

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(self.params[rows], self.delta2[rows], self.neutral[rows])

    @property
    def failed(self) -> Array:
        """Whether each simulation failed, as a boolean array [simulation]."""
        return np.isnan(self.neutral.sum(axis=1))

    @property
    def ionised(self) -> Array:
        """Whether each simulation has no neutral gas at any of its redshifts."""
        return self.neutral.max(axis=1) < NO_GAS

    def write(self, path: str | Path) -> None:
        """Store the simulations as an `.npz` file."""
        write_arrays(path, "simulations", asdict(self))

    @classmethod
    def read(cls, paths: Sequence[str | Path]) -> Self:
        """Read the files of several jobs, and join their simulations."""
        parts = [read_arrays(path, "simulations") for path in paths]
        return cls(*(np.concatenate([part[field.name] for part in parts]) for field in fields(cls)))


def simulate(model: CubeSeries, params: Array, seeds: Sequence[int]) -> Simulations:
    """Run a simulation for each row of `params` [simulation, parameter], with its own seed.

    A simulation that fails keeps its row, with NaN as its neutral fraction.
    """
    grid, count = model_grid(model), len(model.redshifts)
    delta2 = np.full((len(params), count, *grid.shape), np.nan, np.float32)
    neutral = np.full((len(params), count), np.nan)
    for row in track(range(len(params)), "simulations"):
        astrophysics = dict(zip(PARAMETERS, params[row].tolist(), strict=True))
        try:
            for index, cube, gas in simulated_cubes(model, astrophysics, seeds[row]):
                delta2[row, index] = grid.spectrum(cube)
                neutral[row, index] = gas if np.isfinite(cube).all() else np.nan
        except (RuntimeError, ValueError):  # 21cmFAST's own errors are of these kinds
            logger.exception(f"The simulation of {astrophysics} failed.")
            neutral[row] = np.nan
    return Simulations(params, delta2, neutral)
