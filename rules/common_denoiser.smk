# Names and helpers for denoiser.smk.

from dawnsift.planning.stand_ins import describe_ensemble
from dawnsift.denoise.models import NAMED_MODELS

DENOISER = SETTINGS.denoiser
if DENOISER.posterior == "external":
    POSTERIOR = [EXTERNAL_POSTERIOR]
    POSTERIOR_KEY = [SETTINGS.seed, SETTINGS.inference.design.rounds[0]]
    POSTERIOR_KEY += [*SIMULATED_SPACE, plain(SETTINGS.inference.likelihoods)]
else:
    POSTERIOR = [os.path.expanduser(DENOISER.posterior)] if DENOISER.posterior else []
    POSTERIOR_KEY = [file_digest(path) for path in POSTERIOR]
PAPER_SPECTRA = [os.path.expanduser(DENOISER.spectra)] if DENOISER.spectra else []
# An ensemble's digest names its folder in the cache, and seeds it, so no two share parameters.
ENSEMBLE_KEYS = {
    name: digest(
        plain(ensemble),
        name,
        DENOISER.seed,
        plain(DENOISER.priors),
        POSTERIOR_KEY,
        STAGE_VERSIONS["ensemble"],
    )
    for name, ensemble in DENOISER.ensembles.items()
}
ENSEMBLES = {ENSEMBLE_KEYS[name]: each for name, each in DENOISER.ensembles.items()}


def ensemble_files(name):
    jobs = range(DENOISER.ensembles[name].jobs)
    return expand(f"{CACHE}/ensembles/{ENSEMBLE_KEYS[name]}/{{job}}.npz", job=jobs)


TRAINING = DENOISER.used_for("train")
DENOISERS = {
    **{
        kind: f"{RUN}/denoiser/{kind}.safetensors"
        for kind in ("spline", "score")
        if getattr(DENOISER, kind)
    },
    **{model: os.path.expanduser(model) for model in DENOISER.compare},
}
# Each test set's name and caption. Other simulators come last, for the figures that show one.
TESTS = {"paper": "paper: the spectra that Breitman et al. published"} if PAPER_SPECTRA else {}
for name, ensemble in sorted(
    DENOISER.used_for("test").items(), key=lambda n: n[1].physics == "toy"
):
    TESTS[name] = f"{name}: {describe_ensemble(ensemble.series)}"
