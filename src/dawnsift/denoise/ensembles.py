"""Ensembles: spectra of many initial conditions at each of many sets of parameters."""

from dataclasses import dataclass

import numpy as np

from dawnsift.core.cosmology import Cosmology
from dawnsift.core.progress import track
from dawnsift.core.seeds import child_seed, stream
from dawnsift.core.units import Array
from dawnsift.denoise.spectra import EnsembleBatch
from dawnsift.errors import InputError
from dawnsift.formats.text_table import read_table
from dawnsift.settings.denoiser import Ensemble, EnsemblePriors
from dawnsift.sky.cubes import simulated_cubes
from dawnsift.spectra.cylindrical import CylindricalGrid

PARAMETERS = ("log_f_star", "log_f_esc", "log_m_turn", "log_l_x", "e0_ev")


@dataclass(frozen=True)
class Realisation:
    """One simulation. `paired_sign` is 0, or +1 and -1 for a fixed-and-paired couple."""

    parameter_set: int
    realisation: int
    paired_sign: int


def runs(ensemble: Ensemble) -> list[Realisation]:
    """List an ensemble's simulations: each parameter set's ordinary ones, then its paired ones."""
    kinds = [(number, 0) for number in range(ensemble.realisations)]
    kinds += [(number, paired_sign) for number in range(ensemble.pairs) for paired_sign in (1, -1)]
    return [Realisation(index, *kind) for index in range(ensemble.sets) for kind in kinds]


def grid_of(ensemble: Ensemble) -> CylindricalGrid:
    """The cylindrical bins in which an ensemble's spectra are taken."""
    make = CylindricalGrid.of_paper if ensemble.bins == "paper" else CylindricalGrid.logarithmic
    return make(ensemble.box_mpc, ensemble.cells)


def draw_parameters(
    priors: EnsemblePriors, count: int, seed: int, posterior: str | None = None
) -> Array:
    """Draw `count` sets of astrophysical parameters [set, parameter], ordered as `PARAMETERS`.

    They come from the uniform priors. If `posterior` names a table of samples, with a column for
    each of some parameters and optionally `weight`, then those parameters come from its rows.
    """
    low, high = np.array([getattr(priors, name) for name in PARAMETERS], float).T
    values = stream(seed, "priors").uniform(low, high, (count, len(PARAMETERS)))
    if posterior is None:
        return values
    wanted = f"any of the columns {', '.join(PARAMETERS)}"
    table = read_table(posterior, lambda names: bool(set(names) & set(PARAMETERS)), wanted)
    named = [index for index, name in enumerate(PARAMETERS) if name in table.names]
    samples = np.array([table.numbers(PARAMETERS[index]) for index in named]).T
    weights = table.numbers("weight") if "weight" in table.names else np.ones(len(samples))
    if not (np.isfinite(samples).all() and np.all(weights >= 0) and weights.sum() > 0):
        raise InputError(
            f"{posterior} needs a number in every row, and weights that are not negative."
        )
    chosen = stream(seed, "posterior").choice(len(samples), count, p=weights / weights.sum())
    values[:, named] = samples[chosen]
    return values


def simulate(
    ensemble: Ensemble,
    parameters: Array,
    chosen: list[Realisation],
    cosmology: Cosmology,
    seed: int,
) -> EnsembleBatch:
    """Run the `chosen` simulations of an ensemble, and return the spectrum of each of their cubes.

    `parameters` is [set, parameter], from `draw_parameters`. The cubes themselves are not kept.
    """
    grid, rows = grid_of(ensemble), []
    for run in track(chosen, "simulations"):
        values = parameters[run.parameter_set]
        own_seed = child_seed(seed, run.parameter_set, run.realisation, abs(run.paired_sign))
        astrophysics = dict(zip(PARAMETERS, values.tolist(), strict=True))
        for index, cube, neutral in simulated_cubes(
            ensemble.series(cosmology), astrophysics, own_seed, run.paired_sign
        ):
            group = run.parameter_set * len(ensemble.redshifts) + index
            spectrum = grid.spectrum(cube).astype(np.float32)
            rows.append(
                (spectrum, group, ensemble.redshifts[index], neutral, values, run.paired_sign)
            )
    return EnsembleBatch(grid, *map(np.array, zip(*rows, strict=True)))
