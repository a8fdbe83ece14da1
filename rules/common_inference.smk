# Names and helpers for inference.smk.

from dataclasses import replace

from dawnsift.planning.stand_ins import describe_ensemble
from dawnsift.denoise.models import NAMED_MODELS
from dawnsift.inference import VARIANTS
from dawnsift.inference.forward import Space
from dawnsift.settings.tasks import ProblemSettings
from dawnsift.settings.tasks import InferenceTask

INFERENCE = SETTINGS.inference
DESIGN = INFERENCE.design
INFERRED = f"{RUN}/inference"
MEASUREMENTS = f"{INFERRED}/data.npz"
MEASURED = [f"inference.{key}" for key in ("data", "model", "mock", "mu_min", "k_max_h_mpc")]
OWN_DENOISER = {"trained": f"{RUN}/denoiser/spline.safetensors"}.get(
    INFERENCE.denoiser, os.path.expanduser(INFERENCE.denoiser)
)
DENOISER_INPUT = [] if OWN_DENOISER in NAMED_MODELS else [OWN_DENOISER]
ROUNDS = [f"round-{number}" for number in range(len(DESIGN.rounds))]
# Each batch of simulations: its initial conditions, its number of jobs, and its design's rounds.
SIMULATION_BATCHES = {
    **{name: ([seed("forward", 0)], DESIGN.jobs, [name]) for name in ROUNDS},
    "scatter": (
        [seed("scatter", n) for n in range(DESIGN.scatter)],
        DESIGN.jobs,
        ROUNDS[-1:],
    ),
    "mock": (
        [seed("mock", n) for n in range(INFERENCE.mock.realisations)],
        INFERENCE.mock.jobs,
        [],
    ),
    **{
        f"repeat-{n}": ([seed("forward", n)], DESIGN.jobs, ROUNDS)
        for n in range(1, INFERENCE.coverage.initial_conditions)
    },
}
# The record of what the simulations are, which a run that borrows them must share.
SIMULATIONS_KEY = digest(SIMULATED_SPACE, STAGE_VERSIONS["ensemble"])
PROBLEM = ProblemSettings(
    model=INFERENCE.model,
    free=INFERENCE.free,
    fixed=INFERENCE.fixed,
    likelihoods=INFERENCE.likelihoods,
    mu_min=INFERENCE.mu_min,
    denoiser=OWN_DENOISER,
    direct_seed=seed("forward", 0) if INFERENCE.mode == "direct" else None,
)
INTERPOLATED = plain(replace(PROBLEM, direct_seed=None))


def simulations(*batches, borrowed=True):
    run = borrowed and INFERENCE.simulations_from or SETTINGS.name
    pattern = f"results/{run}/inference/simulations-{SIMULATIONS_KEY}/{{batch}}/{{job}}.npz"
    return [
        file
        for name in batches
        for file in expand(pattern, batch=name, job=range(SIMULATION_BATCHES[name][1]))
    ]


def posterior_files(wildcards):
    """By role. The external likelihoods alone need only the first round, which needs no data."""
    if wildcards.variant == "external":
        return {"design": simulations(ROUNDS[0])}
    data = [MEASUREMENTS] if INFERENCE.likelihoods.spectrum else []
    return {"design": simulations(*ROUNDS), "data": data, "scatter": simulations("scatter")}


def posterior_inputs(wildcards):
    files = [file for role in posterior_files(wildcards).values() for file in role]
    return files + DENOISER_INPUT * (wildcards.variant == "denoised")


def posterior_task(wildcards):
    inputs = posterior_inputs(wildcards)
    roles = {
        role: [inputs.index(file) for file in files]
        for role, files in posterior_files(wildcards).items()
    }
    variant, version = wildcards.variant, STAGE_VERSIONS["inference"]
    task = InferenceTask(
        PROBLEM, INFERENCE.sampler, variant, roles, seed("infer", variant), version
    )
    return plain(task)


def data_source():
    if INFERENCE.data == "hera_mock":
        return simulations("mock", borrowed=False)
    if INFERENCE.data == "gpr":
        return [f"{RUN}/gpr/summary.json", f"{RUN}/cubes/data.h5"]
    return [os.path.expanduser(INFERENCE.data)]
