"""What each rule's jobs cost, for `dawnsift check` and for the resources asked of a scheduler.

The coefficients are measured: `python benchmarks/costs.py` sets them beside a finished run's.
"""

import math
from dataclasses import dataclass, replace

from dawnsift.gpr import specification
from dawnsift.gpr.vae_grid import grid_models
from dawnsift.imaging import CHUNK_VALUES
from dawnsift.sky.patch import inner_radius, sky_grid
from dawnsift.telescope.observation import Observation
from dawnsift.units import Settings

START_S, START_MB = 1.0, 200.0  # Python and its libraries
SOURCES_PER_SR = 52_000  # above 50 mJy
SURVEY_OUTER_SOURCES = 250_000  # of GLEAM's, those that rise
FOUND_SHARE = 0.45  # of the inner sky's sources
CLEAN_COMPONENTS = 3000
MAJOR_CYCLES = 4
OSKAR_S = 3.6e-9  # a source and visibility
OSKAR_GPU_GAIN = 30  # assumed, and used only for time limits
LIKELIHOOD_CALLS = {"importance": 90, "nautilus": 190, "polychord": 4500}  # a live point


@dataclass(frozen=True)
class Cost:
    """Of a typical job, in core-seconds and MB. `longest` is the slowest job's wall time."""

    jobs: int
    seconds: float
    memory_mb: float = START_MB
    disk_mb: float = 0.0
    longest: float = 0.0

    def minutes(self, attempt: int) -> int:
        """A time limit with room for a slower machine. It doubles on each retry."""
        return math.ceil((10 + 3 * (self.longest or self.seconds) / 60) * 2 ** (attempt - 1))

    def megabytes(self, attempt: int) -> int:
        """A memory limit, with room for Snakemake itself. It grows by half on each retry."""
        return math.ceil((700 + 1.5 * self.memory_mb) * 1.5 ** (attempt - 1))


@dataclass(frozen=True)
class _Part:
    """The size of one Measurement Set."""

    stations: int
    baselines: int
    samples: int
    channels: float

    @property
    def values(self) -> float:
        return self.baselines * self.samples * self.channels

    @property
    def disk_mb(self) -> float:
        return (8.2 * self.values + 120 * self.baselines * self.samples) / 1e6

    @property
    def chunk_mb(self) -> float:
        return min(self.values, CHUNK_VALUES) * (24 + 150 / self.channels) / 1e6


def _part(observation: Observation, channels: float) -> _Part:
    stations, baselines = len(observation.telescope.stations), len(observation.baselines[0])
    return _Part(stations, baselines, observation.samples, channels)


def _simulation(config: Settings, part: _Part, sources: float, embedded_s: float) -> Cost:
    """One job that makes visibilities, whose sky is so many sources or pixels."""
    memory = START_MB + 60e-6 * part.baselines * part.channels
    if config["engines"]["visibilities"] == "embedded":
        seconds = START_S + 2e-8 * part.values + embedded_s
        return Cost(1, seconds, memory + 20e-6 * min(sources, 1e6) * part.channels, part.disk_mb)
    pairs = part.stations**2 / 2 * part.samples
    seconds = START_S + part.channels * (0.15 + 1e-5 * sources + pairs * (2e-6 + OSKAR_S * sources))
    speed = OSKAR_GPU_GAIN if config["programs"]["oskar"]["gpu"] else config["jobs"]["threads"]
    memory += 300 + 1e-3 * sources + 0.3 * part.stations * config["jobs"]["threads"]
    return Cost(1, seconds, memory, part.disk_mb, seconds / speed + 2e-6 * pairs * part.channels)


def _points(config: Settings, part: _Part, sources: float) -> Cost:
    terms = sources * part.samples * part.channels
    each = (
        3e-9 * part.baselines
        if config["observation"]["bandwidth_smearing"]
        else 0.9e-10 * part.stations**2
    )
    return _simulation(config, part, sources, terms * (each + 1e-6))


def _pixels(config: Settings, part: _Part, size: int, lit: float) -> Cost:
    planes = part.samples * part.channels
    return _simulation(config, part, lit, planes * (1.1e-7 * size**2 + 2.3e-7 * part.baselines))


def _gridding_s(config: Settings, part: _Part, image: Settings, planes: float) -> float:
    """One pass over a Measurement Set, onto so many planes."""
    chunks = math.ceil(part.values / CHUNK_VALUES)
    stacked = image["w_layers"] and config["engines"]["imaging"] == "wsclean"
    per_pixel = 2.2e-7 * image["w_layers"] if stacked else 2e-7 * chunks
    return 3.6e-7 * part.values + planes * per_pixel * image["size"] ** 2


def _together(jobs: list[tuple[int, Cost]]) -> Cost:
    """One rule's cost, from the count and cost of each kind of its jobs."""
    count = sum(number for number, _ in jobs)
    return Cost(
        count,
        sum(number * cost.seconds for number, cost in jobs) / count,
        max(cost.memory_mb for _, cost in jobs),
        sum(number * cost.disk_mb for number, cost in jobs) / count,
        max(cost.longest or cost.seconds for _, cost in jobs),
    )


def _sky_costs(config: Settings) -> dict[str, Cost]:
    box, sky = config["lightcone"], config["sky"]
    cells = box["cells"] ** 2 * (box["depth_cells"] or box["cells"])
    fine = cells * box["refinement"] ** 3
    nodes = 3 + 0.4 * config["band"]["channels"] * config["band"]["channel_mhz"]
    cube_mb = 4e-6 * config["band"]["channels"] * sky_grid(config, sky["pixel_arcsec"]).size ** 2
    drawn = 4 * math.pi * SOURCES_PER_SR * 0.05 / sky["sources"]["faintest_jy"]
    lightcone_s = 6 + 4e-7 * fine + nodes * (7e-7 * cells + 4e-8 * fine)
    return {
        "download_gleam": Cost(sky["sources"]["catalogue"] == "gleam", 60, disk_mb=20),
        "download_gsm": Cost(sky["diffuse"]["map"] == "gsm2016", 60, 900, 320),
        "lightcone": Cost(
            1, lightcone_s, 600 + 24e-6 * fine + 50e-6 * cells + 2 * cube_mb, cube_mb
        ),
        "point_sources": Cost(1, START_S + 3e-6 * drawn, START_MB + 3e-4 * drawn),
        "diffuse_sky": Cost(
            1,
            START_S + cube_mb / 50,
            1000 * (sky["diffuse"]["map"] != "uniform") + START_MB + 2 * cube_mb,
            cube_mb,
        ),
    }


def _visibility_costs(config: Settings) -> dict[str, Cost]:
    channels, sky = config["band"]["channels"], config["sky"]
    blocks = math.ceil(channels / config["jobs"]["channels"])
    block = _part(Observation.track(config), channels / blocks)
    snapshot = _part(Observation.snapshot(config), config["snapshot"]["subbands"])
    natural, uniform = config["imaging"]["natural"], config["imaging"]["uniform"]
    area, grid = math.pi * inner_radius(config) ** 2, sky_grid(config, sky["pixel_arcsec"])
    drawn = sky["sources"]["catalogue"] == "counts"
    inner = area * SOURCES_PER_SR * (0.05 / sky["sources"]["faintest_jy"] if drawn else 1)
    outer = sky["sources"]["outer_count"]
    sources = inner + (SURVEY_OUTER_SOURCES if outer is None else outer)
    parts = [(blocks, block), (1, snapshot)]
    skies = [(n, _points(config, part, sources)) for n, part in parts]
    skies += [(2 * n, _pixels(config, part, grid.size, area / grid.pixel**2)) for n, part in parts]
    if config["engines"]["imaging"] == "wsclean":
        extended = _simulation(
            config, block, CLEAN_COMPONENTS, 4e-10 * CLEAN_COMPONENTS * block.values
        )
    else:
        extended = _pixels(config, block, natural["size"], natural["size"] ** 2 / 2)

    def imaging(
        jobs: int, part: _Part, image: Settings, planes: float, passes: float, minor_s: float
    ) -> Cost:
        pixels = planes * image["size"] ** 2
        seconds = START_S + passes * _gridding_s(config, part, image, planes) + minor_s * pixels
        memory = START_MB + part.chunk_mb + 40e-6 * pixels + 100e-6 * image["size"] ** 2
        return Cost(jobs, seconds, memory, 4e-6 * pixels * (3 if minor_s else 1))

    subbands, passes = config["subtraction"]["extended"]["subbands"], 2 + 1.5 * MAJOR_CYCLES
    whole = _Part(block.stations, block.baselines, block.samples, channels)
    first = _Part(block.stations, block.baselines, block.samples, 1)
    found_pixels = snapshot.channels * uniform["size"] ** 2
    return {
        "observe": _together(skies),
        "thermal_noise": _together([(2 * n, _simulation(config, part, 0, 0)) for n, part in parts]),
        "image_snapshot": imaging(2, snapshot, uniform, snapshot.channels, 16, 3e-6),
        "find_sources": Cost(2, 3 + 1.5e-6 * found_pixels, 300 + 170e-6 * found_pixels),
        "predict_points": _together([(2 * blocks, _points(config, block, FOUND_SHARE * inner))]),
        "clean_extended": imaging(2, whole, natural, subbands, 0.65 * passes, 1e-5),
        "predict_extended": _together([(2 * blocks, extended)]),
        "image": imaging(5 * blocks, block, natural, block.channels, 1, 0),
        "deconvolve": imaging(5, first, natural, 1, 2 * passes, 1e-5),
        "primary_beam": Cost(1, START_S),
        "cube": Cost(4, START_S, START_MB + 16e-6 * channels * natural["size"] ** 2, 1.5),
    }


def _analysis_costs(config: Settings) -> dict[str, Cost]:
    vae, cube, sampler = config["vae"], config["cube"], config["gpr"]["sampler"]
    models = [config["gpr"]["models"][name] for name in config["gpr"]["fit"]]
    fits = 2 * (len(models) + len({specification.twin_name(model) for model in models}))
    learned, runs = any(map(specification.uses_vae, models)), len(grid_models(vae))
    jobs, cells = min(vae["jobs"], runs), vae["box"]["cells"] ** 3
    steps = vae["training"]["epochs"] * math.ceil(runs / vae["training"]["batch_size"])
    lanes = math.ceil((cube["max_baseline"] - cube["min_baseline"]) / cube["bin_width"] / 8)
    call_s = 2e-5 + lanes * 9e-5 * (config["band"]["channels"] / 121) ** 3
    own_s = {"importance": 0, "nautilus": 5e-4, "polychord": 5e-5}[sampler["engine"]]
    fit_s = START_S + LIKELIHOOD_CALLS[sampler["engine"]] * sampler["live_points"] * (
        call_s + own_s
    )
    fine = cells * vae["box"]["refinement"] ** 3
    grid_s = 4 + 6e-7 * fine + runs / jobs * (0.13 + 7e-7 * cells)
    points, fields, _ = config["spectrum"]["draws"]
    return {
        "power_spectra": Cost(3, START_S / 2),
        "vae_grid": Cost(jobs * learned, grid_s, 750 + 14e-6 * fine + 50e-6 * cells),
        "train_vae": Cost(learned, 3 + 5e-4 * steps, 400),
        "fit": Cost(fits, fit_s, 350 + 3e-3 * lanes * config["band"]["channels"] ** 2, 0.5),
        "fit_true_shape": Cost(0, fit_s + 1e-3 * points * fields, 400),
        "recover": Cost(len(models), START_S + 1e-3 * points * fields, 300),
        "compare": Cost(1, START_S),
        "report": Cost(1, 3, 300, 1),
    }


def _ensemble_cost(ensemble: Settings) -> Cost:
    runs = ensemble["sets"] * (ensemble["realisations"] + 2 * ensemble["pairs"])
    cells, count = ensemble["cells"] ** 3 * ensemble["chunks"], len(ensemble["redshifts"])
    fine = cells * ensemble["refinement"] ** 3
    each = {"toy": 3e-7 * cells * count, "lightcone": 35 + 4e-4 * cells + 3e-6 * fine}.get(
        ensemble["physics"], 0.5 + 3e-7 * fine + count * (0.16 + 1e-6 * cells)
    )
    per_cell = 1500e-6 if ensemble["physics"] == "lightcone" else 100e-6
    rows = runs * count * ensemble["chunks"] / ensemble["jobs"]
    memory = 750 + 30e-6 * fine + per_cell * cells + 4e-3 * rows
    return Cost(ensemble["jobs"], 4 + each * runs / ensemble["jobs"], memory, 2.1e-3 * rows)


def _denoiser_costs(config: Settings) -> dict[str, Cost]:
    denoiser = config["denoiser"]
    spline, score = denoiser["spline"], denoiser["score"]
    ensembles = [_ensemble_cost(each) for each in denoiser["ensembles"].values()]
    memory = 700 + 3 * sum(cost.jobs * cost.disk_mb for cost in ensembles)
    weights = spline["rounds"] * spline["width"] * (900 + 2 * spline["width"])
    spline_s = (
        spline["members"] * spline["steps"] * (0.008 + 1e-10 * spline["batch_size"] * weights)
    )
    score_s = 2e-6 * score["channels"] ** 2 * score["levels"] if score else 0.0  # a spectrum's pass
    passes = 3 * score["steps"] * score["batch_size"] if score else 0
    draws = denoiser["test_rows"] * score["draws"] * score["solver_steps"] if score else 0
    training = [(1, Cost(1, 5 + spline_s, memory, 4e-6 * weights))]
    training += [(1, Cost(1, 5 + passes * score_s, memory + 500, 5))] if score else []
    tests = sum(each["use"] == "test" for each in denoiser["ensembles"].values())
    return {
        "ensemble": _together([(cost.jobs, cost) for cost in ensembles] or [(1, Cost(0, 0))]),
        "train_denoiser": _together(training),
        "test_denoiser": Cost(
            tests + bool(denoiser["spectra"]), 15 + draws * score_s, memory + 500
        ),
        "denoiser_figures": Cost(1, 10, memory, 2),
    }


def _inference_costs(config: Settings) -> dict[str, Cost]:
    inference = config["inference"]
    design, mock, coverage = (inference[key] for key in ("design", "mock", "coverage"))

    def batch(runs: int, jobs: int) -> tuple[int, Cost]:
        sizes = {"sets": runs, "realisations": 1, "pairs": 0, "chunks": 1, "jobs": jobs}
        return jobs, _ensemble_cost(inference["model"] | sizes)

    batches = [batch(runs, design["jobs"]) for runs in (*design["rounds"], design["scatter"])]
    batches += [batch(mock["realisations"], mock["jobs"])] * (inference["data"] == "hera_mock")
    models, points = _together(batches), sum(design["rounds"])
    repeat = batch(points, design["jobs"])[1]
    calls = (
        48 if inference["sampler"]["engine"] == "grid" else 70 * inference["sampler"]["live_points"]
    )
    call_s = batch(1, 1)[1].seconds if inference["mode"] == "direct" else 2e-5 + 3e-7 * points
    coverage_s = 3 * coverage["initial_conditions"] * (8 + 0.02 * points + 0.05 * coverage["mocks"])
    return {
        "measurements": Cost(1, 3 + 0.3 * len(mock["redshifts"]), 400),
        "design": Cost(len(design["rounds"]), 1 + 0.01 * points, 400),
        "forward_models": replace(models, longest=max(models.longest, repeat.seconds)),
        "infer": Cost(
            3, 1 + calls * call_s, models.memory_mb if inference["mode"] == "direct" else 400
        ),
        "external_posterior": Cost(config["denoiser"]["posterior"] == "external", START_S),
        "inference_summary": Cost(1, START_S),
        "inference_figures": Cost(1, 6, 400, 1),
        "count_coverage": Cost(0, coverage_s, 600 + coverage["mocks"]),
        "summary": Cost(1, START_S),
    }


def by_target(config: Settings) -> dict[str, dict[str, Cost]]:
    """Each rule's cost in a run from nothing. Temporary visibilities count towards the disk."""
    return {
        "gpr": _sky_costs(config) | _visibility_costs(config) | _analysis_costs(config),
        "denoiser": _denoiser_costs(config),
        "inference": _inference_costs(config),
    }


def estimate(config: Settings) -> dict[str, Cost]:
    return {rule: cost for costs in by_target(config).values() for rule, cost in costs.items()}
