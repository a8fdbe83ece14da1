"""The evidence and posterior of one model on one data set."""

import shutil
from dataclasses import replace
from pathlib import Path

from dawnsift.formats.chains import write_fit
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.gpr.vae import Decoder
from dawnsift.sampling.engines import sample
from dawnsift.sampling.result import Result
from dawnsift.seeds import digest, file_digest
from dawnsift.spectra.power import baseline_edges
from dawnsift.units import Settings


def fit(
    model: Model, sampler: Settings, seed: int, checkpoints: Path | None = None
) -> tuple[Result, dict[str, int]]:
    """Sample with the `sampler` settings. Also gives this process's calls and rejected points."""
    likelihood = Likelihood(model)
    result = sample(likelihood.on_unit_cube, len(model.names), sampler, seed, checkpoints)
    counts = {"calls": likelihood.calls, "rejected": likelihood.rejected}
    return replace(result, samples=model.from_unit(result.samples)), counts


def load_model(components: Settings, bins: Settings, cube: str, *decoder: str) -> Model:
    """A model on the cube in a file, binned by the `cube` settings."""
    data = BinnedData.of(read_cube(cube), baseline_edges(bins))
    return Model(components, data, *map(Decoder.read, decoder))


def fit_files(task: Settings, record: str, inputs: list[str], writes: bool = True) -> None:
    """Fit `inputs`, a cube and any decoder, as `task` says, and write `record` and its chain.

    Checkpoints lie beside the record, under a digest of the task and of the inputs' bytes, so those
    of other data or priors are never used. Of several MPI ranks, only one `writes`.
    """
    model = load_model(task["components"], task["cube"], *inputs)
    checkpoints = Path(record).with_name("checkpoints")
    key = digest(task, [file_digest(path) for path in inputs])
    result, counts = fit(model, task["sampler"], task["seed"], checkpoints / key)
    if writes:
        write_fit(record, result, model.names, components=task["components"], **counts)
        shutil.rmtree(checkpoints)
