"""The stages that simulate ensembles, train the denoisers on them, and test those."""

import os

from dawnsift.core.seeds import child_seed, digest, file_digest
from dawnsift.denoise.models import NAMED_MODELS
from dawnsift.planning.stand_ins import describe_ensemble
from dawnsift.settings.plain import excerpt, plain
from dawnsift.settings.whole import Run
from dawnsift.stages.common import cached, cosmology_key
from dawnsift.stages.declare import Job, stage
from dawnsift.stages.inference import simulated_space

PAPER = "paper"  # the name of the test set that `denoiser.spectra` gives


def _posterior(run: Run) -> tuple[list[str], list[object]]:
    """Any table that the ensembles' parameters are drawn from, and what determines its content."""
    setting, inference = run.denoiser.posterior, run.inference
    if setting == "external":
        known = run.seed, inference.design.rounds[0], *simulated_space(run)
        return [f"{run.folder}/inference/external-posterior.csv"], [
            *known,
            plain(inference.likelihoods),
        ]
    paths = [os.path.expanduser(setting)] if setting else []
    return paths, [file_digest(path) for path in paths]


def _ensemble_key(run: Run, name: str) -> str:
    """A digest that names an ensemble's folder in the cache and seeds it, so no two share parameters."""
    denoiser = run.denoiser
    drawn_from = denoiser.seed, plain(denoiser.priors), _posterior(run)[1]
    return digest(
        plain(denoiser.ensembles[name]), name, *drawn_from, ensemble.version, *cosmology_key(run)
    )


def _ensemble_files(run: Run, name: str) -> list[str]:
    key, jobs = _ensemble_key(run, name), run.denoiser.ensembles[name].jobs
    return [cached(run, f"ensembles/{key}/{job}.npz") for job in range(jobs)]


def _paper_spectra(run: Run) -> list[str]:
    return [os.path.expanduser(run.denoiser.spectra)] if run.denoiser.spectra else []


def captions_of_tests(run: Run) -> dict[str, str]:
    """Each test set's name and caption. Other simulators come last, for the figures that show one."""
    tests = sorted(run.denoiser.used_for("test").items(), key=lambda each: each[1].physics == "toy")
    published = {PAPER: f"{PAPER}: the spectra that Breitman et al. published"}
    own = {name: f"{name}: {describe_ensemble(each)}" for name, each in tests}
    return published | own if run.denoiser.spectra else own


@stage("cosmology", "denoiser.priors")
def ensemble(run: Run, key: str, job: str) -> Job:
    """Simulate one batch of an ensemble."""
    by_key = {_ensemble_key(run, name): each for name, each in run.denoiser.ensembles.items()}
    params = {"ensemble": by_key[key], "seed": child_seed(run.denoiser.seed, key)}
    return Job({"posterior": _posterior(run)[0]}, params)


@stage()
def train_denoiser(run: Run, kind: str) -> Job:
    """Train the spline network, or the score model."""
    training = run.denoiser.used_for("train")
    inputs = {f"ensemble_{n}": _ensemble_files(run, name) for n, name in enumerate(training)}
    description = {
        "version": train_denoiser.version,
        "settings": getattr(run.denoiser, kind),
        "ensembles": training,
        **excerpt(run.denoiser, "seed", "priors", "held_out"),
    }
    return Job(inputs | {"paper": _paper_spectra(run)}, {"description": description})


@stage("denoiser.held_out", "denoiser.test_rows")
def test_denoiser(run: Run, test: str) -> Job:
    """Score every estimator on one test set."""
    trained = ["spline", "score"] if run.denoiser.score else ["spline"]
    models = {kind: f"{run.folder}/denoiser/{kind}.safetensors" for kind in trained}
    models |= {model: os.path.expanduser(model) for model in run.denoiser.compare}
    inputs = {
        "spectra": _paper_spectra(run) if test == PAPER else _ensemble_files(run, test),
        "models": [path for path in models.values() if path not in NAMED_MODELS],
    }
    return Job(inputs, {"models": models})


@stage("cosmology", "inference.mock.antennas", "inference.mock.hours")
def hera_noise(run: Run) -> Job:
    """Work out HERA's noise on the grid of the first test set."""
    first = next(iter(captions_of_tests(run)))
    return Job({"test": f"{run.folder}/denoiser/tests/{first}.npz"})
