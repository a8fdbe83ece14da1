# The checked config, and the helpers that the rules share.

import json
import os
import runpy
import sys
from types import SimpleNamespace

runpy.run_path(os.path.join(workflow.basedir, "scripts", "_library.py"))

from dawnsift.core import cosmology
from dawnsift.planning import bands
from dawnsift.planning.checks import validate
from dawnsift.planning.data_settings import is_simulated, stamp, subtracts_sources, user_files
from dawnsift.stages.versions import STAGE_VERSIONS
from dawnsift.planning.stand_ins import stand_ins
from dawnsift.errors import InputError, ProgramError
from dawnsift.gpr import specification
from dawnsift.gpr.vae.grid import analysed_k_perp, grid_models
from dawnsift.core.seeds import child_seed, digest, file_digest
from dawnsift.telescope.schedule import channels

# These rules analyse one band. For each further one, bands.smk loads them again with its number.
BAND = config.pop("band_number", 0)
AS_WRITTEN = dict(config)
try:
    BANDS = bands.of(validate(config))
except (InputError, ProgramError) as error:
    sys.exit(f"The config cannot be used:\n{error}")
config.update(BANDS[BAND])
OTHER_BANDS = range(1, len(BANDS)) if BAND == 0 else []

SIMULATED = is_simulated(config)  # whether the truth and null data exist
THROUGH_SUBTRACTION = subtracts_sources(config)
USER_FILES = user_files(config)
RUN = bands.folder(config)
CACHE = os.path.expanduser(config["cache"])
os.environ.setdefault("NUMBA_CACHE_DIR", os.path.abspath(f"{CACHE}/numba"))

DOWNLOADS = {
    "gleam": f"{CACHE}/downloads/gleam.catalogue.fits",
    "gsm2016": f"{CACHE}/downloads/gsm2016_components.h5",
}
# The model of the extended emission: WSClean's is a source list, and radler's an image.
EXTENDED = (
    "extended.catalogue.fits" if config["engines"]["imaging"] == "wsclean" else "extended.fits"
)

EXTERNAL_POSTERIOR = f"{RUN}/inference/external-posterior.csv"

# The track is split into blocks of channels, each a Measurement Set and a job.
PER_JOB, CHANNELS = config["jobs"]["channels"], config["band"]["channels"]
BLOCKS = {
    f"{start:04d}-{min(start + PER_JOB, CHANNELS):04d}": [start, start + PER_JOB]
    for start in range(0, CHANNELS, PER_JOB)
}

# Visibilities are linear in the sky, so each component is simulated once, and data sets are sums.
SKY_FILES = {
    "sources": "sources.catalogue.fits",
    "diffuse": "diffuse.fits",
    "signal": "signal.fits",
}
SKIES = "|".join([*SKY_FILES, r"injection_\d+"])
IMAGES = r"psf|observed|data|null|signal|noise|null_noise|injection_\d+|injected_\d+"
DATASETS = {
    "data": ["sources", "diffuse", "signal", "noise"],
    "null": ["sources", "diffuse", "null_noise"],
}
if not SIMULATED:
    del DATASETS["null"]

CELLS = {key: value for key, value in config["cube"].items() if key != "bin_width"}
MODELS = {name: config["gpr"]["models"][name] for name in config["gpr"]["fit"]}
TWINS = {name: specification.no_signal_name(model) for name, model in MODELS.items()}
FITS = MODELS | {TWINS[name]: specification.without_signal(model) for name, model in MODELS.items()}

# The VAE depends on the band through its redshift and range of k_perp, and is shared between runs.
REDSHIFT = float(cosmology.redshift(channels(config["band"]).mean()))
VAE_REDSHIFT = round(REDSHIFT, 2)
VAE_GRID = {key: value for key, value in config["vae"].items() if key != "training"}
VAE_GRID["k_perp"] = analysed_k_perp(config["band"], config["cube"])
VAE_JOBS = min(VAE_GRID["jobs"], len(grid_models(VAE_GRID)))
VAE_FOLDER = f"{CACHE}/vae/{digest(VAE_GRID, VAE_REDSHIFT, STAGE_VERSIONS['vae'])}"
VAE = f"{VAE_FOLDER}/decoder-{digest(config['vae']['training'])}"


wildcard_constraints:
    dataset=r"data|null|injected_\d+",
    part=r"snapshot|\d+-\d+",
    block=r"\d+-\d+",
    model="[^/]+",
    variant="all_modes|mu_cut|denoised|external",


def setup(part=None):
    """The settings that describe the whole track, one block of it, or the snapshot."""
    shared = {key: config[key] for key in ("telescope", "field", "band", "observation")}
    if part == "snapshot":
        return shared | {"snapshot": config["snapshot"]}
    return shared | ({"channels": BLOCKS[part]} if part else {})


def patch():
    """The settings that fix the inner sky's pixels and channels."""
    return {key: config[key] for key in ("telescope", "field", "band")}


def seed(*labels):
    return child_seed(config["seed"], *labels)


def visibilities(added, subtracted=(), parts=BLOCKS):
    """Inputs for a sum of components, which `_job.dataset` puts together again."""
    pattern = f"{RUN}/visibilities/{{component}}/{{part}}.ms"
    return {
        "added": expand(pattern, component=added, part=parts),
        "subtracted": expand(pattern, component=subtracted, part=parts),
    }


def sky_file(component):
    name = SKY_FILES.get(component, f"{component}.fits")
    return f"{RUN}/sky/{name}"


def before_clean(name):
    """What CLEAN is given. An injection is too faint to change which sources are found."""
    if name in DATASETS:
        return DATASETS[name], [f"{name}_points"]
    return [*DATASETS["data"], name.replace("injected", "injection")], ["data_points"]


def recipe(name):
    """The components that an image adds and subtracts. Data sets are imaged after subtraction."""
    if name in DATASETS or name.startswith("injected_"):
        added, subtracted = before_clean(name)
        return added, [*subtracted, f"{name}_extended"]
    if name == "psf":
        return ["noise"], []  # any component has the same baselines
    return DATASETS["data"] if name == "observed" else [name], []


def subtracted_injections(numbers):
    """For each injection before the subtraction, its cube alone and its cube with the data."""
    kinds = ["injection", "injected"] if THROUGH_SUBTRACTION else []
    return [f"{RUN}/cubes/{kind}_{number}.h5" for number in numbers for kind in kinds]


def clean_settings(**changes):
    return config["imaging"]["clean"] | {"terms": None, "multiscale": False} | changes


def fit_file(dataset, model):
    return f"{RUN}/gpr/fits/{dataset}/{model}/fit.json"


def decoder(components):
    return [f"{VAE}.npz"] if specification.uses_vae(components) else []


def kernel_digests(components):
    """What changes when a user edits a kernel in a file of their own."""
    return [file_digest(path) for path in specification.kernel_files(components)]


def fit_task(wildcards):
    return {
        "version": STAGE_VERSIONS["fit"],
        "components": FITS[wildcards.model],
        "kernels": kernel_digests(FITS[wildcards.model]),
        "cube": config["cube"],
        "sampler": config["gpr"]["sampler"],
        "seed": seed("fit", wildcards.dataset, wildcards.model),
    }


def sky_input(setting):
    """The download or the user's file that a setting names; nothing for a stand-in."""
    if setting in ("counts", "uniform", None):
        return []
    return DOWNLOADS.get(setting) or os.path.expanduser(setting)


def component_ms():
    folder = directory(f"{RUN}/visibilities/{{component}}/{{part}}.ms")
    return folder if config["jobs"]["keep_visibilities"] else temp(folder)


def other_bands(target):
    """What a target needs of the further bands."""
    files = [file for n in OTHER_BANDS for file in getattr(rules, f"band{n + 1}_{target}").input]
    joined = OTHER_BANDS and target in ("gpr", "validate")
    return files + (list(rules.join_bands.output) if joined else [])
