"""The stages that fit Gaussian processes to a cube, compare them, validate them and export them."""

from collections.abc import Iterable

from dawnsift.core.seeds import digest, file_digest
from dawnsift.gpr import specification
from dawnsift.gpr.vae.grid import analysed_k_perp, grid_models
from dawnsift.planning.stand_ins import stand_ins
from dawnsift.settings.gpr import Components
from dawnsift.settings.plain import excerpt, plain
from dawnsift.settings.tasks import FitTask
from dawnsift.settings.whole import Run
from dawnsift.stages.common import cached, cosmology_key, cube_file, datasets, seed
from dawnsift.stages.declare import Job, stage

VAE_GRID = "seed", "grid", "models", "jobs", "box"
INJECTED = "validation.shapes", "validation.strengths"
VALIDATED = "cube", "spectrum", "validation.models"


def _vae_band(run: Run) -> tuple[float, list[float]]:
    """The VAE depends on the band only through its redshift and its range of k_perp."""
    return round(run.redshift, 2), analysed_k_perp(run.band, run.cube, run.cosmology.universe)


def _vae_jobs(run: Run) -> int:
    return min(run.vae.jobs, len(grid_models(run.vae)))


def _vae_keys(run: Run) -> tuple[str, str]:
    """The digests that name the VAE's folder in the cache, and its decoder."""
    redshift, k_perp = _vae_band(run)
    grid = digest(
        excerpt(run.vae, *VAE_GRID) | {"k_perp": k_perp},
        redshift,
        vae_grid.version,
        *cosmology_key(run),
    )
    return grid, digest(plain(run.vae.training), train_vae.version)


def decoder_files(run: Run, models: Iterable[Components]) -> list[str]:
    """The trained VAE, if any of these models needs it."""
    if not any(map(specification.uses_vae, models)):
        return []
    return [cached(run, "vae/{}/decoder-{}.npz".format(*_vae_keys(run)))]


def _every_fit(run: Run) -> dict[str, Components]:
    """Each model and each no-signal model, by the name of its folder."""
    models = run.gpr.fitted
    return models | {
        specification.no_signal_name(each): specification.without_signal(each)
        for each in models.values()
    }


def fit_file(run: Run, dataset: str, model: str) -> str:
    """The path of the record of one fit."""
    return f"{run.folder}/gpr/fits/{dataset}/{model}/fit.json"


def summary_file(run: Run) -> str:
    """The path of the comparison of the models."""
    return f"{run.folder}/gpr/summary.json"


def _subtracted_injections(run: Run, numbers: Iterable[int]) -> list[str]:
    """For each injection before the subtraction, its cube alone and its cube with the data."""
    kinds = ["injection", "injected"] if run.subtracts_sources else []
    return [cube_file(run, f"{kind}_{number}") for number in numbers for kind in kinds]


def _fitted_model(run: Run, model: str) -> dict[str, str | list[str]]:
    """The files that give one model's posterior on the data."""
    decoder = decoder_files(run, [run.gpr.fitted[model]])
    return {"cube": cube_file(run, "data"), "decoder": decoder, "fit": fit_file(run, "data", model)}


def _finished_run(run: Run) -> dict[str, str | list[str]]:
    """The files that a validation starts from."""
    return {
        "summary": summary_file(run),
        "fits": [fit_file(run, each, name) for each in datasets(run) for name in _every_fit(run)],
        "datasets": [cube_file(run, each) for each in datasets(run)],
        "decoder": decoder_files(run, run.gpr.fitted.values()),
    }


def _validating(run: Run) -> dict[str, object]:
    return {"models": run.gpr.fitted, "seed": seed(run, "validation"), "folder": run.folder}


def _batches(run: Run) -> int:
    """The jobs that share a model's realisations. Real data have no realisations."""
    return min(run.validation.jobs, run.validation.realisations) if run.simulated else 0


@stage("cube", "spectrum")
def power_spectra(run: Run, cube: str) -> Job:
    """Take the cylindrical and the spherical spectrum of a cube."""
    return Job({"cube": cube_file(run, cube)})


@stage("cosmology", *(f"vae.{key}" for key in VAE_GRID))
def vae_grid(run: Run, key: str, job: str) -> Job:
    """Simulate some of the models that the VAE learns from."""
    if key != _vae_keys(run)[0]:
        raise LookupError(key)
    redshift, k_perp = _vae_band(run)
    return Job(params={"redshift": redshift, "k_perp": k_perp, "jobs": _vae_jobs(run)})


@stage("vae.training", "vae.seed")
def train_vae(run: Run, key: str, training: str) -> Job:
    """Train the VAE on their spectra."""
    if (key, training) != _vae_keys(run):
        raise LookupError(key)
    return Job(
        {"spectra": [cached(run, f"vae/{key}/spectra-{n}.npz") for n in range(_vae_jobs(run))]}
    )


@stage()
def fit(run: Run, dataset: str, model: str) -> Job:
    """Sample the posterior of one model, or of one no-signal model."""
    components = _every_fit(run)[model]
    task = FitTask(
        components,
        run.cube,
        run.gpr.sampler,
        seed(run, "fit", dataset, model),
        version=fit.version,
        kernel_digests=tuple(map(file_digest, specification.kernel_files(components))),
    )
    inputs: dict[str, str | list[str]] = {"cube": cube_file(run, dataset)}
    return Job(inputs | {"decoder": decoder_files(run, [components])}, {"task": task})


@stage("cube", "spectrum", "validation.k_h_mpc")
def recover(run: Run, model: str) -> Job:
    """Work out one model's 21-cm spectrum, with its limits and its checks."""
    subtracted = _subtracted_injections(run, [0] if run.subtraction.count_loss else [])
    params = {"components": run.gpr.fitted[model], "seed": seed(run, "recover", model)}
    return Job(_fitted_model(run, model) | {"subtracted": subtracted}, params)


@stage("name", "seed", "validation.k_h_mpc")
def compare(run: Run) -> Job:
    """Rank the models, and say what the run may claim."""
    models, folder = run.gpr.fitted, run.folder
    no_signal = [specification.no_signal_name(each) for each in models.values()]
    inputs: dict[str, str | list[str]] = {
        "recovered": [f"{folder}/gpr/spectra/{name}.npz" for name in models],
        "after": f"{folder}/spectra/data.npz",
        "cube": cube_file(run, "data"),
    }
    for dataset in datasets(run):
        inputs[dataset] = [fit_file(run, dataset, name) for name in models]
        inputs[f"{dataset}_no_signal"] = [fit_file(run, dataset, name) for name in no_signal]
    if run.simulated:
        inputs["truth"] = f"{folder}/spectra/signal.npz"
        inputs["before"] = f"{folder}/spectra/observed.npz"
        inputs["catalogue"] = f"{folder}/subtraction/data/points.catalogue.fits"
    return Job(inputs, {"models": list(models), "stand_ins": stand_ins(run)})


@stage("cube", "spectrum", "gpr.sampler")
def fit_true_shape(run: Run) -> Job:
    """Fit `wedge` with the true signal's shape, as a test of the chain. No result depends on this."""
    inputs = {"cube": cube_file(run, "data"), "truth": f"{run.folder}/spectra/signal.npz"}
    return Job(inputs, {"components": run.gpr.models["wedge"], "seed": seed(run, "true shape")})


@stage("band")
def injection_sky(run: Run, number: str) -> Job:
    """Draw a sky to inject before the subtraction. Number 0 is every run's, and needs no fit."""
    inputs, params = {"cube": cube_file(run, "data")}, {"seed": seed(run, "injection", number)}
    if number == "0":
        return Job(inputs, params)
    shapes = {"shapes": list(run.validation.shapes)}  # whose order says which one this is
    return Job(inputs | {"summary": summary_file(run)}, params | shapes, INJECTED)


@stage(*VALIDATED, "validation.k_h_mpc", *INJECTED)
def recover_injections(run: Run, model: str) -> Job:
    """Find how much of each injected signal one model gives back."""
    subtracted = _subtracted_injections(run, range(1, 1 + len(run.validation.shapes)))
    return Job(_finished_run(run) | {"subtracted": subtracted}, _validating(run))


@stage(*VALIDATED, "validation.narrower_priors")
def fit_realisations(run: Run, model: str, batch: str) -> Job:
    """Fit one batch of realisations, with the signal and without it."""
    parts = [cube_file(run, name) for name in ("signal", "noise", "null_noise")]
    numbers = int(batch), run.validation.realisations, _batches(run)
    return Job(_finished_run(run) | {"parts": parts}, _validating(run) | {"numbers": numbers})


@stage("validation")
def tally_validation(run: Run) -> Job:
    """Count each model's coverage, false detections and loss of signal."""
    folders = [f"{run.folder}/validation/{model}" for model in run.validation.models]
    inputs: dict[str, str | list[str]] = {
        "summary": summary_file(run),
        "injections": [f"{each}/injections.json" for each in folders],
        "batches": [
            f"{each}/realisations-{n}.npz" for each in folders for n in range(_batches(run))
        ],
    }
    return Job(inputs)


def export_files(run: Run) -> list[str]:
    """What the target `export` makes."""
    models = [f"{run.folder}/export/models/{model}" for model in run.gpr.fitted]
    return [*models, f"{run.folder}/export/data-spherical.ecsv"]


@stage("cube", "spectrum", "cosmology", "data.team")
def export_model(run: Run, model: str) -> Job:
    """Write one model's spectrum and components for other tools."""
    params = {
        "components": run.gpr.fitted[model],
        "band_mhz": run.band_mhz,
        "redshift": run.redshift,
        "seed": seed(run, "export", model),
    }
    spectrum = f"{run.folder}/gpr/spectra/{model}.npz"
    return Job(_fitted_model(run, model) | {"spectrum": spectrum}, params)


# With `gpr.fit` here, removing a model gives `export` a job, after which its files are set aside.
@stage("cosmology", "gpr.fit")
def export_spectrum(run: Run) -> Job:
    """Write the data's own spectra for other tools."""
    return Job({"spectra": f"{run.folder}/spectra/data.npz"}, {"redshift": run.redshift})
