"""Ensembles: spectra of many initial conditions at each of many sets of parameters."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from dawnsift import cosmology
from dawnsift.errors import InputError
from dawnsift.formats.text_table import read_table
from dawnsift.progress import track
from dawnsift.seeds import child_seed, stream
from dawnsift.spectra.cylindrical import CylindricalGrid, cubic_chunks
from dawnsift.units import Array, Settings

PARAMETERS = ("log_f_star", "log_f_esc", "log_m_turn", "log_l_x", "e0_ev")


@dataclass(frozen=True)
class Run:
    """One simulation. `twin` is 0, or +1 and -1 for a fixed-and-paired couple."""

    parameter_set: int
    realisation: int
    twin: int


def runs(ensemble: Settings) -> list[Run]:
    kinds = [(number, 0) for number in range(ensemble["realisations"])]
    kinds += [(number, twin) for number in range(ensemble["pairs"]) for twin in (1, -1)]
    return [Run(index, *kind) for index in range(ensemble["sets"]) for kind in kinds]


def grid_of(ensemble: Settings) -> CylindricalGrid:
    make = CylindricalGrid.of_paper if ensemble["bins"] == "paper" else CylindricalGrid.logarithmic
    return make(ensemble["box_mpc"], ensemble["cells"])


def draw_parameters(priors: Settings, count: int, seed: int, posterior: str | None = None) -> Array:
    """Sets [set, parameter] from uniform priors, or for the parameters that it has, a posterior.

    The posterior is a table with a column a parameter, and optionally `weight`.
    """
    low, high = np.array([priors[name] for name in PARAMETERS], float).T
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


def _boxes(
    ensemble: Settings, astrophysics: Settings, seed: int, twin: int
) -> Iterator[tuple[int, Array, float]]:
    """Each cube of one simulation: the index of its redshift, its cells, and its neutral fraction."""
    cells, redshifts, physics = ensemble["cells"], ensemble["redshifts"], ensemble["physics"]
    if physics == "toy":
        from dawnsift.sky.toy_bubbles import ToyUniverse as Universe
    else:
        from dawnsift.sky.reionisation import Universe  # type: ignore[assignment]
    if physics == "lightcone":
        universe: Any = Universe(ensemble, seed, twin, full_physics=True)
        reach = 0.55 * ensemble["box_mpc"] * np.array([-1, 1])
        ends = cosmology.comoving_distance(np.array([min(redshifts), max(redshifts)])) + reach
        *fields, z = universe.lightcone(*cosmology.redshift_at(ends), astrophysics, True)
        centres = np.searchsorted(z, redshifts)
        cubes = zip(*(cubic_chunks(field, centres) for field in fields), strict=True)
        yield from ((index, cube, gas.mean()) for index, (cube, gas) in enumerate(cubes))
        return
    universe = Universe(ensemble | {"depth_cells": cells * ensemble["chunks"]}, seed, twin)
    centres = cells * np.arange(ensemble["chunks"]) + cells // 2
    for index, z in enumerate(redshifts):
        fields = universe.coeval(z, astrophysics, physics != "real_space")
        for cube, gas in zip(*(cubic_chunks(field, centres) for field in fields), strict=True):
            yield index, cube, gas.mean()


def simulate(
    ensemble: Settings, parameters: Array, chosen: list[Run], seed: int
) -> dict[str, Array]:
    """The spectra of some of an ensemble's runs, a row each. The boxes are not kept."""
    grid, rows = grid_of(ensemble), []
    for run in track(chosen, "simulations"):
        values = parameters[run.parameter_set]
        own_seed = child_seed(seed, run.parameter_set, run.realisation, abs(run.twin))
        astrophysics = dict(zip(PARAMETERS, values.tolist(), strict=True))
        for index, cube, neutral in _boxes(ensemble, astrophysics, own_seed, run.twin):
            group = run.parameter_set * len(ensemble["redshifts"]) + index
            spectrum = grid.spectrum(cube).astype(np.float32)
            rows.append((spectrum, group, ensemble["redshifts"][index], neutral, values, run.twin))
    names = ("delta2", "mean_index", "redshift", "neutral_fraction", "params", "twin")
    columns = {
        name: np.array(column) for name, column in zip(names, zip(*rows, strict=True), strict=True)
    }
    return columns | asdict(grid)
