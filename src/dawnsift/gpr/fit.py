"""The evidence and posterior of one model on one data set."""

from dataclasses import replace
from pathlib import Path

from dawnsift.core.progress import logger
from dawnsift.core.result import Result
from dawnsift.formats.chains import write_fit
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.gpr.checks.diagnostics import diagnose, stopped
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.gpr.results import GprFit
from dawnsift.gpr.vae.decoder import Decoder
from dawnsift.sampling.engines import checkpoints, sample
from dawnsift.settings.gpr import Components, SamplerSettings
from dawnsift.settings.spectra import CubeSettings
from dawnsift.settings.tasks import FitTask


def fit(
    model: Model, sampler: SamplerSettings, seed: int, folder: Path | None = None
) -> tuple[Result, Likelihood]:
    """Sample a model's posterior and compute its evidence.

    Parameters
    ----------
    model : Model
        The kernels and priors, with the data that they are fitted to.
    sampler : SamplerSettings
    seed : int
    folder : Path, optional
        A folder for this fit's checkpoints alone, from which an interrupted run resumes.

    Returns
    -------
    result : Result
        ln Z, and weighted samples [sample, parameter] in the coordinates of `model.names`.
    likelihood : Likelihood
        The likelihood that was sampled, which has counted its calls.
    """
    likelihood = Likelihood(model)
    result = sample(likelihood.target, sampler, seed, folder)
    if result.stopped_after:
        logger.warning(stopped(result))
    return replace(result, samples=model.from_unit(result.samples)), likelihood


def load_model(components: Components, bins: CubeSettings, cube: str, *decoder: str) -> Model:
    """Read a cube and bind a model to it, in the baseline bins that `bins` sets.

    `cube` is the path of the cube. `decoder` is that of a trained VAE, for a `vae` kernel.
    """
    data = GroupedData.of(read_cube(cube), bins.baseline_edges)
    return Model(components, data, *map(Decoder.read, decoder))


def fit_files(task: FitTask, record: str, inputs: list[str], writes: bool = True) -> None:
    """Fit a model to a cube on disk, and write the fit with its diagnostics.

    Parameters
    ----------
    task : FitTask
        The model, the baseline bins, the sampler and the seed.
    record : str
        The path of the `fit.json` to write.
    inputs : list of str
        The path of the cube, and then that of the VAE's decoder if the model needs one.
    writes : bool
        Whether this process writes the result. Of several MPI ranks, only one should.
    """
    model = load_model(task.components, task.cube, *inputs)
    with checkpoints(record, task, inputs, writes) as folder:
        result, likelihood = fit(model, task.sampler, task.seed, folder)
    if writes:
        counts = {"calls": likelihood.calls, "rejected": likelihood.rejected}
        about = {"components": task.components, "diagnostics": diagnose(model, result)}
        write_fit(record, result, GprFit.of(result, model.names, **about, **counts))
