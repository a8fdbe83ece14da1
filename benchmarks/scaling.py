"""Each stage's CPU time and peak memory at the demo's size, and at ten times one dimension of it.

It takes its skies from the finished demo in results/demo, and needs 10 GB of disk. A stage runs in
a process of its own.
"""

import os
import sys
import tempfile
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_SELF, getrusage

import inputs
from dawnsift.formats.fits_image import read_image, write_image
from dawnsift.formats.sky import read_sky
from dawnsift.gpr.fit import fit
from dawnsift.imaging import embedded
from dawnsift.imaging.dataset import Dataset
from dawnsift.spectra.gridding import grid_visibilities
from dawnsift.telescope.noise import noise_rms_jy
from dawnsift.telescope.simulate import simulate_noise, simulate_sky
from gp_case import Case
from inputs import DEMO
from timing import timed

RUN = Path("results/demo").resolve()


def stages(track, image, longest, sources):
    """Each stage as a function, in order. They meet in files of the current folder."""

    def observe(name, file):
        return lambda: simulate_sky(f"{name}.ms", track, read_sky(RUN / file, track.freq_hz))

    def residual():
        return Dataset([["sources.ms"], ["diffuse.ms"], ["noise.ms"]], [["found.ms"]])

    def cube():
        images = (read_image(name) for name in ("dirty.fits", "psf.fits"))
        grid_visibilities(
            *images, noise_rms_jy(track), replace(DEMO.cube, max_baseline=longest).cells
        )

    def analyse():
        case = Case(longest)
        result, _ = fit(case.model, DEMO.gpr.sampler, 1)
        case.spectrum(result)

    return {
        "observe a drawn catalogue": lambda: simulate_sky(
            "drawn.ms", track, inputs.sources(track, sources)
        ),
        "observe sources": observe("sources", "sky/sources.catalogue.fits"),
        "observe pixels": observe("diffuse", "sky/diffuse.fits"),
        "noise": lambda: simulate_noise("noise.ms", track, 1),
        "predict points": observe("found", "subtraction/data/points.catalogue.fits"),
        "CLEAN": lambda: embedded.clean(residual(), image, DEMO.extended_clean),
        "dirty cube": lambda: write_image("dirty.fits", embedded.image(residual(), image)),
        "PSF cube": lambda: write_image(
            "psf.fits", embedded.image(Dataset([["noise.ms"]]), image, True)
        ),
        "uv cube": cube,
        "fit and spectrum": analyse,
    }


def measure(label, stage):
    with open(os.devnull, "w") as null, os.fdopen(os.dup(1), "w") as out:
        os.dup2(null.fileno(), 1)
        seconds, _ = timed(stage)
        print(
            f"{label}: {seconds:.1f} s, {getrusage(RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB", file=out
        )


NATURAL = DEMO.imaging.natural
BASE = {"track": inputs.track(), "image": NATURAL, "longest": 250, "sources": 1050}
EVERY = list(stages(**BASE))
SIZES = {
    "demo": ({}, EVERY),
    "sources": ({"sources": 10_500}, EVERY[:1]),
    "times": ({"track": inputs.track(time_samples=80)}, EVERY[1:-1]),
    "cells": (
        {
            "track": inputs.track(core_radius_m=None, max_baseline_m=2000),
            "image": replace(NATURAL, size=400, pixel_arcsec=76.8),
            "longest": 775,
        },
        EVERY[1:],
    ),
}

for size in sys.argv[1:] or SIZES:
    changes, names = SIZES[size]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in names:
            process = get_context("fork").Process(
                target=measure, args=(f"{size}, {name}", stages(**BASE | changes)[name])
            )
            process.start()
            process.join()
            assert process.exitcode == 0
