"""Whether every fit ends, and whether its stated error is right, on cubes that are hard to fit.

    python benchmarks/fits.py DATA cubes|seeds|nautilus|waits

DATA holds `hard_cubes/`, which are parts of the demo's sky, and `observations/hera/`.
"""

import argparse
import itertools
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np

import dawnsift
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.gpr.checks.realisations import thermal_noise
from dawnsift.gpr.warm_start import WarmStartFit
from inputs import DEMO
from timing import timed

LAYERED = DEMO.gpr.models["layered"]
FAINT = ["log10_uniform", "noise - 3", "noise + 2"]
THIRTY_PARAMETERS = LAYERED | {
    "tail": LAYERED["tail"] | {"spread": 0.1},
    "edge": {
        "kernel": "rbf",
        "variance": ["log10_uniform", "noise - 2", "noise + 1"],
        "length_mhz": 1.25,
    },
    "sidelobes": LAYERED["sidelobes"] | {"variance_index": ["normal", 1, 1]},
    "reflection": DEMO.gpr.models["single_night_reflection"]["reflection"],
    "excess": {
        "kernel": "matern32",
        "variance": FAINT,
        "variance_index": ["normal", 0, 2],
        "length_mhz": ["uniform", 0.3, 1],
    },
    "noise": {"kernel": "noise", "scale": ["uniform", 0.5, 2]},
    "signal": {
        "kernel": "bands",
        "k_h_mpc": [0.01, 0.1, 0.14, 0.19, 0.26, 0.36, 0.5, 0.7, 3],
        "variance": ["log10_uniform", "noise - 3", "noise + 3"],
    },
}


def mixed(data, **strengths):
    """The residual foregrounds and the noise, plus other parts at these amplitudes."""
    base = read_cube(data / "hard_cubes" / "residual_and_noise.h5")
    parts = (
        each * read_cube(data / "hard_cubes" / f"{name}.h5").data
        for name, each in strengths.items()
    )
    return replace(base, data=base.data + sum(parts))


def bright(data, ratio):
    """The sky before subtraction, with new noise that has 1 / ratio of its variance."""
    sky = read_cube(data / "hard_cubes" / "before_subtraction.h5")
    residual = read_cube(data / "hard_cubes" / "residual_and_noise.h5")
    foregrounds = sky.data - residual.data
    foregrounds *= np.sqrt(ratio * sky.noise_variance.mean() / foregrounds.real.var())
    return replace(sky, data=foregrounds + residual.data)


def cases(data):
    """Fifty cubes, each with its name and the model that is fitted to it."""
    signals = ("lightcone_signal", "flat_signal", "peaked_signal")
    for signal, strength, gains in itertools.product(signals, (0.3, 0.6, 1, 3, 10), (0, 1, 3)):
        if (strength, gains) != (0.6, 3):
            cube = mixed(data, **{signal: strength, "gain_errors": gains})
            yield f"{signal} x {strength}, gains x {gains}", cube, "layered"
    for gains in (0, 1, 3):
        yield f"no signal, gains x {gains}", mixed(data, gain_errors=gains), "layered"
    yield "before subtraction", read_cube(data / "hard_cubes" / "before_subtraction.h5"), "layered"
    for model in ("analytic", "layered"):
        yield "foregrounds 1e8 times the noise", bright(data, 1e8), model
    nights = [{"visibilities": path} for path in sorted(data.glob("observations/hera/zen.*"))]
    hera = dawnsift.read_nights(nights, "hera")
    for model in ("multi_night", "multi_night_reflection"):
        yield "HERA", hera, model


def cubes(data):
    times, errors = [], []
    for name, cube, model in cases(data):
        seconds, fit = timed(partial(dawnsift.fit_model, cube, model))
        times.append(seconds)
        errors.append(fit.result.log_z_err)
        ended = "stopped at its bound" if fit.result.stopped_after else "converged"
        print(
            f"{name}, {model}: {seconds:.1f} s, {fit.log_z:.2f} ± {errors[-1]:.3f}, {ended}",
            flush=True,
        )
    print(f"{len(times)} fits: median {np.median(times):.1f} s, slowest {max(times):.1f} s")
    print(f"The largest error of ln Z is {max(errors):.3f}")


def seeds(data):
    cube = mixed(data, lightcone_signal=1)
    for model in (LAYERED, THIRTY_PARAMETERS):
        rows = []
        for seed in range(20):
            seconds, fit = timed(partial(dawnsift.fit_model, cube, model, config={"seed": seed}))
            rows.append((seconds, fit.log_z, fit.result.log_z_err, bool(fit.result.stopped_after)))
            print(f"seed {seed}: {seconds:.0f} s, {fit.log_z:.2f} ± {rows[-1][2]:.3f}", flush=True)
        times, log_z, errors, stopped = np.transpose(rows)
        print(
            f"{len(fit.model.names)} parameters, {times.mean():.1f} s a fit: ln Z = {log_z.mean():.2f}, "
            f"scatter {log_z.std(ddof=1):.3f}, stated error {np.sqrt(np.mean(errors**2)):.3f}; "
            f"{stopped.sum():.0f} fits stopped at their bound",
            flush=True,
        )


def nautilus(data):
    """`layered` beside a long run of nautilus, which takes half an hour a cube."""
    long_run = {"engine": "nautilus", "live_points": 2000, "effective_samples": 3000}
    for signal in ("lightcone_signal", "peaked_signal"):
        cube, quantiles = mixed(data, **{signal: 1}), []
        for sampler in ({}, long_run):
            result = dawnsift.fit_model(
                cube, "layered", config={"gpr": {"sampler": sampler}}
            ).result
            print(f"{signal}, {result.sampler}: {result.log_z:.2f} ± {result.log_z_err:.2f}")
            draws = result.draw(100_000, np.random.default_rng(0))
            quantiles.append(np.quantile(draws, [0.16, 0.5, 0.84], axis=0))
        ours, theirs = ((middle, (high - low) / 2) for low, middle, high in quantiles)
        shift, ratio = np.abs(ours[0] - theirs[0]) / theirs[1], ours[1] / theirs[1]
        print(f"The medians differ by {shift.mean():.2f} sigma, and at most {shift.max():.2f}")
        print(f"The widths are {ratio.min():.2f} to {ratio.max():.2f} of nautilus's")


def waits(data):
    cube, rng = mixed(data, lightcone_signal=1), np.random.default_rng(0)
    fit_s, fit = timed(lambda: dawnsift.fit_model(cube, "layered"))
    no_signal_s, spectrum_s = timed(lambda: fit.log_z_no21)[0], timed(lambda: fit.spectrum)[0]
    print(
        f"fit {fit_s:.1f} s, no-signal model {no_signal_s:.1f} s, spectrum and checks {spectrum_s:.1f} s"
    )
    quiet = cube.data - fit.components["signal"].data
    foregrounds = sum(each.data for name, each in fit.components.items() if name != "signal")
    others = [foregrounds + cube.data - quiet + thermal_noise(cube, rng) for _ in range(10)]
    warm_start = WarmStartFit(fit.model, fit.result)
    repeats = [timed(lambda each=each: warm_start.refit(each, rng))[0] for each in others]
    print(f"a repeated fit: median {np.median(repeats):.2f} s, slowest {max(repeats):.2f} s")


if __name__ == "__main__":
    studies = {each.__name__: each for each in (cubes, seeds, nautilus, waits)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("study", choices=studies)
    options = parser.parse_args()
    dawnsift.fit_model(mixed(options.data), "analytic")  # compiles the solver
    studies[options.study](options.data)
