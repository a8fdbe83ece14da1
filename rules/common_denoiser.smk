# Names and helpers for denoiser.smk.

from dawnsift.planning.stand_ins import describe_ensemble
from dawnsift.denoise.models import NAMED_MODELS

DENOISER = config["denoiser"]
if DENOISER["posterior"] == "external":
    POSTERIOR = [EXTERNAL_POSTERIOR]
    POSTERIOR_KEY = [config["seed"], config["inference"]["design"]["rounds"][0]]
    POSTERIOR_KEY += [config["inference"][key] for key in ("model", "free", "fixed", "likelihoods")]
else:
    POSTERIOR = [os.path.expanduser(DENOISER["posterior"])] if DENOISER["posterior"] else []
    POSTERIOR_KEY = [file_digest(path) for path in POSTERIOR]
PAPER_SPECTRA = [os.path.expanduser(DENOISER["spectra"])] if DENOISER["spectra"] else []
# An ensemble's digest names its folder in the cache, and seeds it, so no two share parameters.
ENSEMBLE_KEYS = {
    name: digest(
        ensemble,
        name,
        DENOISER["seed"],
        DENOISER["priors"],
        POSTERIOR_KEY,
        STAGE_VERSIONS["ensemble"],
    )
    for name, ensemble in DENOISER["ensembles"].items()
}
ENSEMBLES = {ENSEMBLE_KEYS[name]: each for name, each in DENOISER["ensembles"].items()}


def ensemble_files(name):
    jobs = range(DENOISER["ensembles"][name]["jobs"])
    return expand(f"{CACHE}/ensembles/{ENSEMBLE_KEYS[name]}/{{job}}.npz", job=jobs)


def ensembles_for(use):
    return [name for name, ensemble in DENOISER["ensembles"].items() if ensemble["use"] == use]


DENOISERS = {
    **{
        kind: f"{RUN}/denoiser/{kind}.safetensors" for kind in ("spline", "score") if DENOISER[kind]
    },
    **{model: os.path.expanduser(model) for model in DENOISER["compare"]},
}
# Each test set's name and caption. Other simulators come last, for the figures that show one.
TESTS = {"paper": "paper: the spectra that Breitman et al. published"} if PAPER_SPECTRA else {}
for name in sorted(
    ensembles_for("test"), key=lambda n: DENOISER["ensembles"][n]["physics"] == "toy"
):
    TESTS[name] = f"{name}: {describe_ensemble(DENOISER['ensembles'][name])}"
