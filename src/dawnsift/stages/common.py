"""Settings and paths that the stages of several chains share."""

import os
from dataclasses import fields

from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.core.seeds import child_seed
from dawnsift.settings.plain import plain
from dawnsift.settings.spectra import CellSelection
from dawnsift.settings.whole import Run

TRACK = "telescope", "telescope_digest", "field", "band", "observation"
CELLS = tuple(f"cube.{each.name}" for each in fields(CellSelection))


def seed(run: Run, *labels: object) -> int:
    """The seed of one job, which follows from the run's seed and the job's labels."""
    return child_seed(run.seed, *labels)


def cosmology_key(run: Run) -> list[object]:
    """What the cosmology adds to a digest that names or seeds simulations. The default adds nothing."""
    universe = run.cosmology.universe
    return [] if universe == PLANCK_2018 else [plain(universe)]


def cached(run: Run, name: str) -> str:
    """The path of something in the cache."""
    return f"{os.path.expanduser(run.cache)}/{name}"


def cube_file(run: Run, name: str) -> str:
    """The path of one of the run's cubes of gridded visibilities."""
    return f"{run.folder}/cubes/{name}.h5"


def datasets(run: Run) -> list[str]:
    """What the models are fitted to. Only a simulation has null data, which hold no signal."""
    return ["data", "null"] if run.simulated else ["data"]
