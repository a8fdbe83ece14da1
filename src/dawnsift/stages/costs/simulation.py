"""Costs of simulating, imaging and subtracting."""

import math
from dataclasses import dataclass, replace

from dawnsift.core.image import Grid
from dawnsift.core.observation import Observation
from dawnsift.imaging import CHUNK_VALUES, rows_at_once
from dawnsift.nufft import FEWEST_CHANNELS
from dawnsift.settings.imaging import ImageSettings
from dawnsift.settings.whole import Run
from dawnsift.sky.patch import inner_radius, sky_grid
from dawnsift.stages.costs.cost import START_MB, START_S, Cost, together
from dawnsift.telescope.schedule import central_snapshot, main_track

SOURCES_PER_SR = 52_000  # above 50 mJy
SURVEY_OUTER_SOURCES = 250_000  # of GLEAM's, those that rise
FOUND_SHARE = 0.45  # of the inner sky's sources
CLEAN_COMPONENTS = 3000
MAJOR_CYCLES = 4
COMPACT_M, SMALL_IMAGE = (
    1200,
    256,
)  # within about these, the embedded engines share grids between channels
SHARED_MB = 350
OSKAR_S = 3.6e-9  # a source and visibility
OSKAR_GPU_GAIN = 30  # assumed, and used only for time limits


@dataclass(frozen=True)
class _Part:
    """The size of one Measurement Set."""

    stations: int
    baselines: int
    samples: int  # that are stored
    channels: float
    longest_m: float

    @property
    def shares_grids(self) -> bool:
        return self.channels >= FEWEST_CHANNELS and self.longest_m <= COMPACT_M

    @property
    def values(self) -> float:
        return self.baselines * self.samples * self.channels

    @property
    def disk_mb(self) -> float:
        return (8.2 * self.values + 120 * self.baselines * self.samples) / 1e6

    def at_once(self, image: ImageSettings) -> float:
        """The values that are gridded together."""
        joined = self.channels * rows_at_once(image.size, self.channels)
        return min(self.values, max(CHUNK_VALUES, joined))


def _part(observation: Observation, channels: float) -> _Part:
    stations, baselines = len(observation.telescope.stations), len(observation.baselines[0])
    samples = observation.nodes or observation.samples
    return _Part(stations, baselines, samples, channels, observation.longest_m)


def _simulation(run: Run, part: _Part, sources: float, embedded_s: float) -> Cost:
    """One job that makes visibilities, whose sky is so many sources or pixels."""
    memory = START_MB + 60e-6 * part.baselines * part.channels
    if run.engines.visibilities == "embedded":
        seconds = START_S + 2e-8 * part.values + embedded_s
        return Cost(1, seconds, memory + 20e-6 * min(sources, 1e6) * part.channels, part.disk_mb)
    pairs = part.stations**2 / 2 * part.samples
    seconds = START_S + part.channels * (0.15 + 1e-5 * sources + pairs * (2e-6 + OSKAR_S * sources))
    speed = OSKAR_GPU_GAIN if run.programs.oskar.gpu else run.jobs.threads
    memory += 300 + 1e-3 * sources + 0.3 * part.stations * run.jobs.threads
    return Cost(1, seconds, memory, part.disk_mb, seconds / speed + 2e-6 * pairs * part.channels)


def _points(run: Run, part: _Part, sources: float) -> Cost:
    terms = sources * part.samples * part.channels
    each = (
        3e-9 * part.baselines
        if run.observation.bandwidth_smearing
        else 1e-10 * part.baselines + 5e-9 * part.stations
    )
    return _simulation(run, part, sources, terms * (each + 5e-7))


def _pixels(run: Run, part: _Part, size: int, lit: float) -> Cost:
    planes = part.samples * part.channels
    each = 1.1e-7 * size**2 + 2.3e-7 * part.baselines
    if part.shares_grids:
        each = 3e-3 * (part.longest_m / 750) ** 3 + 4e-8 * lit + 6e-8 * part.baselines
    cost = _simulation(run, part, lit, planes * each)
    return replace(cost, memory_mb=cost.memory_mb + SHARED_MB * part.shares_grids)


def _gridding_s(run: Run, part: _Part, image: ImageSettings, planes: float) -> float:
    """One pass over a Measurement Set, onto so many planes."""
    embedded = run.engines.imaging == "embedded"
    if embedded and part.shares_grids and image.size <= SMALL_IMAGE:
        return 7e-8 * part.values + 5e-7 * part.channels * image.size**2
    chunks = math.ceil(part.values / part.at_once(image))
    per_pixel = 2.2e-7 * image.w_layers if image.w_layers and not embedded else 2e-7 * chunks
    return 3.6e-7 * part.values + planes * per_pixel * image.size**2


def _sky_grid(run: Run) -> Grid:
    return sky_grid(run.field, inner_radius(run.band, run.telescope), run.sky.pixel_arcsec)


def sky_costs(run: Run) -> dict[str, Cost]:
    """The cost of each rule that downloads or simulates a part of the sky."""
    box, sky = run.lightcone, run.sky
    cells = box.cells**2 * (box.depth_cells or box.cells)
    fine = cells * box.refinement**3
    nodes = 3 + 0.4 * run.band.channels * run.band.channel_mhz
    cube_mb = 4e-6 * run.band.channels * _sky_grid(run).size ** 2
    drawn = 4 * math.pi * SOURCES_PER_SR * 0.05 / sky.sources.faintest_jy
    lightcone_s = 6 + 4e-7 * fine + nodes * (7e-7 * cells + 4e-8 * fine)
    return {
        "download_gleam": Cost(sky.sources.catalogue == "gleam", 60, disk_mb=20),
        "download_gsm": Cost(sky.diffuse.map == "gsm2016", 60, 900, 320),
        "lightcone": Cost(
            1, lightcone_s, 600 + 24e-6 * fine + 50e-6 * cells + 2 * cube_mb, cube_mb
        ),
        "point_sources": Cost(1, START_S + 3e-6 * drawn, START_MB + 3e-4 * drawn),
        "diffuse_sky": Cost(
            1,
            START_S + cube_mb / 50,
            1000 * (sky.diffuse.map != "uniform") + START_MB + 2 * cube_mb,
            cube_mb,
        ),
    }


def visibility_costs(run: Run) -> dict[str, Cost]:
    """The cost of each rule that simulates visibilities, subtracts sources or makes cubes."""
    channels, sky = run.band.channels, run.sky
    blocks = math.ceil(channels / run.jobs.channels)
    track = main_track(run.track_setup)
    block = _part(track, channels / blocks)
    snapshot = _part(central_snapshot(run.track_setup, run.snapshot), run.snapshot.subbands)
    natural, uniform = run.imaging.natural, run.imaging.uniform
    area, grid = math.pi * inner_radius(run.band, run.telescope) ** 2, _sky_grid(run)
    drawn = sky.sources.catalogue == "counts"
    inner = area * SOURCES_PER_SR * (0.05 / sky.sources.faintest_jy if drawn else 1)
    outer = sky.sources.outer_count
    outer = SURVEY_OUTER_SOURCES if outer is None else outer
    parts = [(blocks, block), (1, snapshot)]
    # A condensed track simulates its outer sources at every sample, and holds them in memory.
    sources = _points(run, block, inner + outer * track.samples / block.samples)
    held_mb = 8e-6 * block.values * bool(track.nodes)
    skies = [(blocks, replace(sources, memory_mb=sources.memory_mb + held_mb))]
    skies += [(1, _points(run, snapshot, inner + outer))]
    skies += [(2 * n, _pixels(run, part, grid.size, area / grid.pixel**2)) for n, part in parts]
    if run.engines.imaging == "wsclean":
        extended = _simulation(
            run, block, CLEAN_COMPONENTS, 4e-10 * CLEAN_COMPONENTS * block.values
        )
    else:
        extended = _pixels(run, block, natural.size, natural.size**2 / 2)

    def imaging(
        jobs: int, part: _Part, image: ImageSettings, planes: float, passes: float, minor_s: float
    ) -> Cost:
        pixels = planes * image.size**2
        seconds = START_S + passes * _gridding_s(run, part, image, planes) + minor_s * pixels
        memory = START_MB + 40e-6 * pixels + 100e-6 * image.size**2
        memory += part.at_once(image) * (24 + 150 / part.channels) / 1e6
        memory += SHARED_MB * part.shares_grids
        return Cost(jobs, seconds, memory, 4e-6 * pixels * (3 if minor_s else 1))

    subbands, passes = run.subtraction.extended.subbands, 2 + 1.5 * MAJOR_CYCLES
    whole, first = replace(block, channels=channels), replace(block, channels=1)
    # The injection that counts the subtraction's loss is one more sky, CLEAN, and pair of images.
    loss = int(run.subtraction.count_loss)
    skies += [(loss * blocks, _pixels(run, block, grid.size, area / grid.pixel**2))]
    found_pixels = snapshot.channels * uniform.size**2
    return {
        "observe": together(skies),
        "thermal_noise": together([(2 * n, _simulation(run, part, 0, 0)) for n, part in parts]),
        "image_snapshot": imaging(2, snapshot, uniform, snapshot.channels, 16, 5e-6),
        "find_sources": Cost(2, 3 + 1.5e-6 * found_pixels, 300 + 170e-6 * found_pixels),
        "predict_points": together([(2 * blocks, _points(run, block, FOUND_SHARE * inner))]),
        "clean_extended": imaging(2 + loss, whole, natural, subbands, 0.65 * passes, 1e-5),
        "predict_extended": together([((2 + loss) * blocks, extended)]),
        "image": imaging((5 + 2 * loss) * blocks, block, natural, block.channels, 1, 0),
        "deconvolve": imaging(5, first, natural, 1, 2 * passes, 1e-5),
        "primary_beam": Cost(1, START_S),
        "cube": Cost(4 + 2 * loss, START_S, START_MB + 16e-6 * channels * natural.size**2, 1.5),
    }
