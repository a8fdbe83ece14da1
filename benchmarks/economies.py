"""What a run's economies do to the spectrum that `layered` recovers, on a case run both ways.

Run it in the folder of the finished run, with that run's config files. Both ways have the same noise,
and but for the last comparison the same CLEAN model. It takes 7 GB, and minutes for each case.
"""

import argparse
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.signal import resample
from scipy.special import softmax

from dawnsift.core.coordinates import to_lmn
from dawnsift.core.result import effective_size
from dawnsift.formats.survey import read_survey
from dawnsift.gpr.checks.realisations import thermal_noise
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fit import fit
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.gpr.spectrum.recovery import point_draws
from dawnsift.planning.runs import checked_run
from dawnsift.settings.reading import load_settings, read_config
from dawnsift.sky.diffuse import diffuse_sky, uniform_sky
from dawnsift.sky.patch import inner_radius
from dawnsift.sky.sources import split_sky
from dawnsift.telescope.schedule import main_track
from small_case import SmallCase, Visibilities

POINTS, FEWEST_POINTS = 1000, 300
LONGER_M, MORE_OUTER = 2600, 2500

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("cases", nargs="*", default=["times", "outer", "sky", "baselines"])
parser.add_argument("--configfile", nargs="+", required=True)
options = parser.parse_args()
CONFIG = checked_run(load_settings(*map(read_config, options.configfile)))
CASE = SmallCase(CONFIG)
TRACK = CASE.track


def compare(full, others):
    """Print the shift of each other cube's spectrum, in units of the 68% error of the full one's.

    A sampler's own scatter is 0.05 of that. So the others take the full one's posterior points and
    random numbers, weighted by their own likelihoods, unless that leaves too few points.
    """
    noise = thermal_noise(full, np.random.default_rng(1))
    data = GroupedData.of(replace(full, data=full.data + noise), CONFIG.cube.baseline_edges)
    model = Model(CONFIG.gpr.models["layered"], data)
    estimator = Estimator.of(full, data, CONFIG.spectrum)

    def posterior(bound):
        return fit(bound, CONFIG.gpr.sampler, 1)[0].draw(POINTS, np.random.default_rng(2))

    def spectra(bound, points):
        rng = np.random.default_rng(3)
        return np.vstack([point_draws(bound, point, estimator, 1, rng) for point in points])

    points = posterior(model)
    low, median, high = np.quantile(before := spectra(model, points), [0.16, 0.5, 0.84], axis=0)
    print("k", *(f"{k:.2f}" for k in estimator.shells.k), "| Delta^2", *median.round(1))
    for name, cube in others.items():
        assert np.allclose([cube.u, cube.v], [full.u, full.v])
        other = model.with_data(cube.data + noise)
        weights = softmax(Likelihood(other)(points) - Likelihood(model)(points))
        if paired := effective_size(weights) > FEWEST_POINTS:
            shift = weights @ spectra(other, points) - before.mean(axis=0)
        else:
            shift = np.median(spectra(other, posterior(other)), axis=0) - median
        shifts = (f"{each:+.3f}" for each in 2 * shift / (high - low))
        print(f"{name}{'' if paired else ', fitted afresh'}:", *shifts, flush=True)


def is_inner(sources):
    return to_lmn(sources.ra, sources.dec, TRACK.centre)[:, 2] >= np.cos(TRACK.inner_radius)


def observe(track):
    return Visibilities.of(track, [CASE.sources, CASE.pixels], [CASE.found])


@cache
def usual():
    """The visibilities as the run makes them, their CLEAN model, and the cube of what it leaves."""
    data = observe(TRACK)
    model = CASE.clean(data)
    return data, model, CASE.cube(CASE.less(data, model))


def usual_plus(added, subtracted=()):
    """The cube, had the sky held these as well."""
    cube = usual()[2]
    return replace(cube, data=cube.data + CASE.cube(Visibilities.of(TRACK, added, subtracted)).data)


def times():
    every, (_, model, condensed) = replace(TRACK, nodes=None), usual()
    full, even = (
        CASE.cube(CASE.less(observe(track), model))
        for track in (every, replace(every, samples=TRACK.nodes // 4))
    )
    names = f"{TRACK.nodes} weighted times", f"For scale: {TRACK.nodes // 4} even times"
    compare(full, dict(zip(names, (condensed, even), strict=True)))


def outer():
    settings = CONFIG.sky.sources
    survey = {"gleam": Path(CONFIG.cache, "downloads/gleam.catalogue.fits")}
    survey = read_survey(survey.get(settings.catalogue, settings.catalogue))
    more = replace(settings, outer_count=MORE_OUTER)
    sources = split_sky(
        survey, main_track(CONFIG.track_setup), inner_radius(CONFIG.band, CONFIG.telescope), more
    )
    full = usual_plus([sources[len(CASE.sources) :]])
    none = usual_plus([], [CASE.sources[~is_inner(CASE.sources)]])
    name = f"{settings.outer_count} outer sources for {MORE_OUTER}"
    compare(full, {name: usual()[2], "For scale: none": none})


def sky():
    """The change is that of a diffuse sky of the run's kind, drawn on pixels half as wide."""
    grid, freq, radius = (
        CASE.pixels.grid,
        TRACK.freq_hz,
        inner_radius(CONFIG.band, CONFIG.telescope),
    )
    finer = replace(grid, size=2 * grid.size, pixel=grid.pixel / 2)
    fine = diffuse_sky(uniform_sky(freq), finer, freq, np.pi / 2, np.random.default_rng(1))
    planes = resample(resample(fine.data.astype(float), grid.size, axis=1), grid.size, axis=2)
    fine, coarse = (
        replace(each, data=each.data * each.grid.within(radius)).as_fluxes(freq)
        for each in (fine, replace(fine, data=planes, grid=grid))
    )
    compare(usual_plus([fine], [coarse]), {"Sky pixels twice as wide": usual()[2]})


def baselines():
    image, cut = CASE.finer(2), TRACK.max_baseline_m
    track = replace(TRACK, max_baseline_m=LONGER_M).condensed()
    data = Visibilities.of(track, [CASE.sources[is_inner(CASE.sources)], CASE.pixels], [CASE.found])
    left = CASE.less(data, CASE.clean(data, image))
    full, sharp = CASE.cubes(left, image, (None, 0))
    short, short_sharp = CASE.cubes(left.within(cut), image, (None, 0))
    compare(full, {f"Baselines to {cut} m for {LONGER_M}": short})
    coarse = CASE.cube(left.within(cut))
    compare(CASE.cube(left.within(cut), CASE.finer(4)), {"Image pixels 4 times as wide": coarse})
    compare(short_sharp, {f"For scale: {LONGER_M} m for {cut}, with a sharp edge": sharp})

    data = data.within(cut)
    own = CASE.cube(CASE.less(data, CASE.clean(data)))
    compare(full, {"The run's baselines and pixels, with a CLEAN of their own": own})


for case in options.cases:
    {"times": times, "outer": outer, "sky": sky, "baselines": baselines}[case]()
