# The checked config, and the helpers that the rules share.

import json
import os
import runpy
import sys
from types import SimpleNamespace

runpy.run_path(os.path.join(workflow.basedir, "scripts", "_library.py"))

from dawnsift.core.paths import stamp
from dawnsift.core.seeds import child_seed, digest, file_digest
from dawnsift.errors import InputError, ProgramError
from dawnsift.gpr import specification
from dawnsift.settings.tasks import FitTask
from dawnsift.gpr.vae.grid import analysed_k_perp, grid_models
from dawnsift.planning import bands
from dawnsift.planning.nights import user_files
from dawnsift.planning.runs import plan_runs
from dawnsift.planning.stand_ins import stand_ins
from dawnsift.settings.imaging import CleanRecipe
from dawnsift.settings.plain import excerpt, plain
from dawnsift.settings.reading import load_settings, read_config
from dawnsift.stages.versions import STAGE_VERSIONS

# These rules analyse one band. For each further one, bands.smk loads them again with its number.
BAND = config.pop("band_number", 0)
AS_WRITTEN = dict(config)
try:
    for path in workflow.configfiles:
        read_config(path)  # refuses a key that is set twice, which Snakemake passes over
    BANDS = plan_runs(load_settings(config))
except (InputError, ProgramError) as error:
    sys.exit(f"The config cannot be used:\n{error}")
SETTINGS = BANDS[BAND]
config.update(excerpt(SETTINGS, "programs", "downloads"))  # for scripts/_settings.py
OTHER_BANDS = range(1, len(BANDS)) if BAND == 0 else []

SIMULATED = SETTINGS.simulated
THROUGH_SUBTRACTION = SETTINGS.subtracts_sources
USER_FILES = user_files(SETTINGS)
RUN = SETTINGS.folder
CACHE = os.path.expanduser(SETTINGS.cache)
os.environ.setdefault("NUMBA_CACHE_DIR", os.path.abspath(f"{CACHE}/numba"))

DOWNLOADS = {
    "gleam": f"{CACHE}/downloads/gleam.catalogue.fits",
    "gsm2016": f"{CACHE}/downloads/gsm2016_components.h5",
}
# The model of the extended emission: WSClean's is a source list, and radler's an image.
EXTENDED = "extended.catalogue.fits" if SETTINGS.engines.imaging == "wsclean" else "extended.fits"

EXTERNAL_POSTERIOR = f"{RUN}/inference/external-posterior.csv"
# What the inference's simulations depend on: the forward model, the priors and the fixed values.
SIMULATED_SPACE = [
    plain(SETTINGS.inference.model),
    {name: prior for name, prior in plain(SETTINGS.inference.free).items() if prior},
    plain(SETTINGS.inference.fixed),
]

# The track is split into blocks of channels, each a Measurement Set and a job.
PER_JOB, CHANNELS = SETTINGS.jobs.channels, SETTINGS.band.channels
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

# Settings that several rules declare.
TRACK = "telescope", "telescope_digest", "field", "band", "observation"
INNER_SKY = "telescope.station_diameter_m", "field", "band", "sky.pixel_arcsec"
CELLS = [f"cube.{key}" for key in plain(SETTINGS.cube.cells)]

MODELS = SETTINGS.gpr.fitted
NO_SIGNAL = {name: specification.no_signal_name(model) for name, model in MODELS.items()}
FITS = MODELS | {
    NO_SIGNAL[name]: specification.without_signal(model) for name, model in MODELS.items()
}

# The VAE depends on the band through its redshift and range of k_perp, and is shared between runs.
VAE_REDSHIFT = round(SETTINGS.redshift, 2)
VAE_K_PERP = analysed_k_perp(SETTINGS.band, SETTINGS.cube)
VAE_GRID = excerpt(SETTINGS, "vae.seed", "vae.grid", "vae.models", "vae.jobs", "vae.box")
VAE_JOBS = min(SETTINGS.vae.jobs, len(grid_models(SETTINGS.vae)))
VAE_KEY = digest(VAE_GRID["vae"] | {"k_perp": VAE_K_PERP}, VAE_REDSHIFT, STAGE_VERSIONS["vae"])
VAE_FOLDER = f"{CACHE}/vae/{VAE_KEY}"
VAE = f"{VAE_FOLDER}/decoder-{digest(plain(SETTINGS.vae.training))}"


wildcard_constraints:
    dataset=r"data|null|injected_\d+",
    part=r"snapshot|\d+-\d+",
    block=r"\d+-\d+",
    model="[^/]+",
    variant="all_modes|mu_cut|denoised|external",


def declared(*names):
    """The settings that a rule's jobs can read, as `params.settings`. A change to any reruns them."""
    return excerpt(SETTINGS, *names)


def simulating(part, *more):
    """The settings of a job that simulates the snapshot, or one block of the track."""
    return declared("engines.visibilities", *TRACK, *["snapshot"] * (part == "snapshot"), *more)


def seed(*labels):
    return child_seed(SETTINGS.seed, *labels)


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


def fit_file(dataset, model):
    return f"{RUN}/gpr/fits/{dataset}/{model}/fit.json"


def decoder(components):
    return [f"{VAE}.npz"] if specification.uses_vae(components) else []


def kernel_digests(components):
    """What changes when a user edits a kernel in a file of their own."""
    return [file_digest(path) for path in specification.kernel_files(components)]


def fit_task(wildcards):
    task = FitTask(
        components=FITS[wildcards.model],
        cube=SETTINGS.cube,
        sampler=SETTINGS.gpr.sampler,
        seed=seed("fit", wildcards.dataset, wildcards.model),
        version=STAGE_VERSIONS["fit"],
        kernel_digests=kernel_digests(FITS[wildcards.model]),
    )
    return plain(task)


def sky_input(setting):
    """The download or the user's file that a setting names; nothing for a stand-in."""
    if setting in ("counts", "uniform", None):
        return []
    return DOWNLOADS.get(setting) or os.path.expanduser(setting)


def component_ms():
    folder = directory(f"{RUN}/visibilities/{{component}}/{{part}}.ms")
    return folder if SETTINGS.jobs.keep_visibilities else temp(folder)


def other_bands(target):
    """What a target needs of the further bands."""
    files = [file for n in OTHER_BANDS for file in getattr(rules, f"band{n + 1}_{target}").input]
    joined = OTHER_BANDS and target in ("gpr", "validate")
    return files + (list(rules.join_bands.output) if joined else [])
