"""The spectra that the VAE learns from: one coeval box for each model of the grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from dawnsift.core.cosmology import Cosmology
from dawnsift.core.progress import track
from dawnsift.core.seeds import child_seed
from dawnsift.core.units import Array
from dawnsift.formats.records import read_arrays, write_arrays
from dawnsift.gpr.vae.grid import SeenSpectrum, grid_models
from dawnsift.settings.gpr import VaeSettings


@dataclass(frozen=True)
class TrainingSpectra:
    """The spherical spectra of some of the grid's models.

    Attributes
    ----------
    k_mpc : array [k bin]
        In 1/Mpc.
    delta2_mk2 : array [model, k bin]
    parameters : dict of array [model]
        The value of each astrophysical parameter.
    """

    k_mpc: Array
    delta2_mk2: Array
    parameters: dict[str, Array]

    def write(self, path: str | Path) -> None:
        """Store the spectra, with an array for each parameter."""
        arrays = {"k_mpc": self.k_mpc, "delta2_mk2": self.delta2_mk2, **self.parameters}
        write_arrays(path, "spectra", arrays)

    @classmethod
    def read(cls, paths: Sequence[str | Path]) -> Self:
        """Read the files of several jobs, and join their models."""
        parts = [read_arrays(path, "spectra") for path in paths]
        names = [name for name in parts[0] if name != "k_mpc"]
        joined = {name: np.concatenate([part[name] for part in parts]) for name in names}
        return cls(parts[0]["k_mpc"], joined.pop("delta2_mk2"), joined)


def simulate_grid(
    settings: VaeSettings,
    cosmology: Cosmology,
    redshift: float,
    k_perp: list[float],
    job: int,
    jobs: int,
) -> TrainingSpectra:
    """Simulate one job's share of the grid with 21cmFAST, on initial conditions of its own.

    `k_perp` is the least and the greatest k_perp that the telescope measures, in 1/Mpc.
    """
    from dawnsift.sky.reionisation import Universe  # the training's environment has no 21cmFAST

    box, models = settings.box.in_universe(cosmology), grid_models(settings)[job::jobs]
    spectrum = SeenSpectrum(box, k_perp)
    # Fixed amplitudes keep the few longest waves from printing their scatter on every model.
    universe = Universe(box, child_seed(settings.seed, job), paired_sign=1)
    boxes = (universe.coeval(redshift, model, "gradient")[0] for model in track(models, "models"))
    spectra = np.array([spectrum(cells) for cells in boxes])
    parameters = {name: np.array([model[name] for model in models]) for name in models[0]}
    return TrainingSpectra(spectra[0, 0], spectra[:, 1], parameters)
