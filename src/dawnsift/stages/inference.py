"""The stages that simulate forward models, and fit them to a 21-cm spectrum and other data."""

import os
from dataclasses import replace
from typing import NamedTuple

from dawnsift.core.seeds import digest
from dawnsift.denoise.models import NAMED_MODELS
from dawnsift.errors import InputError
from dawnsift.inference import VARIANTS
from dawnsift.planning.stand_ins import describe_ensemble
from dawnsift.settings.plain import plain
from dawnsift.settings.tasks import InferenceTask, ProblemSettings
from dawnsift.settings.whole import Run
from dawnsift.stages.common import cosmology_key, cube_file, seed
from dawnsift.stages.declare import Job, stage

SPACE = "inference.free", "inference.fixed"


class Batch(NamedTuple):
    """Simulations that are made together."""

    seeds: list[int]  # of their initial conditions
    jobs: int
    rounds: list[str]  # of the design, which give their parameters


def _rounds(run: Run) -> list[str]:
    return [f"round-{number}" for number in range(len(run.inference.design.rounds))]


def _batches(run: Run) -> dict[str, Batch]:
    design, mock, rounds = run.inference.design, run.inference.mock, _rounds(run)
    repeats = range(1, run.inference.coverage.initial_conditions)
    scatter = [seed(run, "scatter", number) for number in range(design.scatter)]
    return {
        **{name: Batch([seed(run, "forward", 0)], design.jobs, [name]) for name in rounds},
        "scatter": Batch(scatter, design.jobs, rounds[-1:]),
        "mock": Batch([seed(run, "mock", n) for n in range(mock.realisations)], mock.jobs, []),
        **{f"repeat-{n}": Batch([seed(run, "forward", n)], design.jobs, rounds) for n in repeats},
    }


def simulated_space(run: Run) -> list[object]:
    """What the simulations depend on: the forward model, the priors and the fixed values."""
    free = {name: prior for name, prior in plain(run.inference.free).items() if prior}
    return [plain(run.inference.model), free, plain(run.inference.fixed), *cosmology_key(run)]


def simulations_name(run: Run) -> str:
    """The name of the simulations' folder, which a run that borrows them must share."""
    return f"simulations-{digest(simulated_space(run), forward_models.version)}"


def _simulations(run: Run, *batches: str, borrowed: bool = True) -> list[str]:
    lender = run.inference.simulations_from if borrowed else None
    folder = f"{f'results/{lender}' if lender else run.folder}/inference/{simulations_name(run)}"
    known = _batches(run)
    return [f"{folder}/{name}/{job}.npz" for name in batches for job in range(known[name].jobs)]


def _denoiser(run: Run) -> str:
    own = f"{run.folder}/denoiser/spline.safetensors"
    return (
        own if run.inference.denoiser == "trained" else os.path.expanduser(run.inference.denoiser)
    )


def denoiser_files(run: Run) -> list[str]:
    """The file of the inference's denoiser, unless dawnsift knows that by name."""
    return [] if _denoiser(run) in NAMED_MODELS else [_denoiser(run)]


def problem_settings(run: Run) -> ProblemSettings:
    """The settings that the run's likelihood depends on."""
    own = run.inference
    direct_seed = seed(run, "forward", 0) if own.mode == "direct" else None
    return ProblemSettings(
        run.forward_model,
        own.free,
        own.fixed,
        own.likelihoods,
        own.mu_min,
        _denoiser(run),
        direct_seed,
    )


def _interpolated(run: Run) -> ProblemSettings:
    return replace(problem_settings(run), direct_seed=None)


def _spectrum(run: Run) -> list[str]:
    return [f"{run.folder}/inference/data.npz"] if run.inference.likelihoods.spectrum else []


def problem_files(run: Run) -> dict[str, list[str]]:
    """The files of a `Problem`, by the names of their arguments."""
    design, scatter = _simulations(run, *_rounds(run)), _simulations(run, "scatter")
    return {"design": design, "data": _spectrum(run), "scatter": scatter}


def posterior_files(run: Run) -> list[str]:
    """The record of each variant's fit."""
    return [f"{run.folder}/inference/{variant}/fit.json" for variant in VARIANTS]


@stage(
    "cosmology", *(f"inference.{key}" for key in ("data", "model", "mock", "mu_min", "k_max_h_mpc"))
)
def measurements(run: Run) -> Job:
    """Make or read the 21-cm data."""
    data, window = run.inference.data, run.inference.window
    inputs = {"window": [os.path.expanduser(window)] if window else []}
    if data == "hera_mock":
        return Job(inputs | {"source": _simulations(run, "mock", borrowed=False)})
    if data == "gpr":
        source = [f"{run.folder}/gpr/summary.json", cube_file(run, "data")]
        return Job(inputs | {"source": source}, settings=["spectrum"])
    return Job(inputs | {"source": [os.path.expanduser(data)]})


@stage(*SPACE)
def design(run: Run, batch: str) -> Job:
    """Choose the parameters of one round. The first covers the prior, so it needs no likelihood."""
    number = int(batch.removeprefix("round-"))
    params = {"points": run.inference.design.rounds[number], "seed": seed(run, "design", batch)}
    if number == 0:
        return Job({"design": []}, params)
    earlier = _simulations(run, *_rounds(run)[:number], borrowed=False)
    inputs = {"design": earlier, "data": _spectrum(run), "denoiser": denoiser_files(run)}
    return Job(inputs, params | {"problem": _interpolated(run)})


@stage("cosmology", "inference.model", "inference.fixed")
def forward_models(run: Run, batch: str, job: str) -> Job:
    """Simulate some of one batch."""
    seeds, jobs, rounds = _batches(run)[batch]
    designs = [f"{run.folder}/inference/{simulations_name(run)}/{name}.npz" for name in rounds]
    return Job({"designs": designs}, {"seeds": seeds, "jobs": jobs})


@stage()
def infer(run: Run, variant: str) -> Job:
    """Sample one variant. `external` has no 21-cm data, and needs only the first round."""
    first = {"design": _simulations(run, _rounds(run)[0])}
    files = first if variant == "external" else problem_files(run)
    shared = problem_settings(run), run.inference.sampler
    task = InferenceTask(*shared, variant, files, seed(run, "infer", variant), infer.version)
    denoiser = denoiser_files(run) if variant == "denoised" else []
    return Job(files | {"denoiser": denoiser}, {"task": task})


@stage(*SPACE)
def external_posterior(run: Run) -> Job:
    """Write the posterior without 21-cm data as a table."""
    return Job({"fit": f"{run.folder}/inference/external/fit.json"})


@stage()
def inference_summary(run: Run) -> Job:
    """Gather each variant's intervals, bias and history."""
    own, is_mock = run.inference, run.inference.data == "hera_mock"
    notes = {
        "data": own.data,
        "forward_model": describe_ensemble(own.model),
        "window": own.window or ("approximate, from the taper and the beam" if is_mock else None),
    }
    truth = own.fixed if is_mock or (own.data == "gpr" and run.simulated) else None
    design = _simulations(run, *_rounds(run))
    inputs = {"fits": posterior_files(run), "design": design, "data": _spectrum(run)}
    return Job(inputs, {"truth": truth, "notes": notes})


@stage("inference.coverage")
def count_coverage(run: Run) -> Job:
    """Fit many mocks, and count how often each variant's interval holds the truth."""
    if run.inference.data != "hera_mock":
        raise InputError("Coverage needs `inference: {data: hera_mock}`.")
    repeats = range(1, run.inference.coverage.initial_conditions)
    inputs = {
        "denoiser": denoiser_files(run),
        "design_0": _simulations(run, *_rounds(run)),
        **{f"design_{number}": _simulations(run, f"repeat-{number}") for number in repeats},
        "data": [f"{run.folder}/inference/data.npz"],
        "scatter": _simulations(run, "scatter"),
    }
    return Job(inputs, {"problem": _interpolated(run), "seed": seed(run, "coverage")})
