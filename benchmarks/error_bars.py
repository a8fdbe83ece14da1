"""The test bed of `layered`'s error bars: many foregrounds, many signals, and the checks on them.

    python benchmarks/error_bars.py [development] [aside] [null]

The cubes of `error_bar_cases.py` are made once, and kept in the cache. The model was developed on
the first part alone. The checks in `verdicts` were written before the part kept aside was opened.
"""

import argparse
import os
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np

import dawnsift
from dawnsift.core.seeds import stream
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.records import write_json
from dawnsift.formats.stored import as_mapping
from dawnsift.gpr.checks.injection import Injector, injected_spectrum
from dawnsift.gpr.checks.realisations import GaussianField, measured_covariance, thermal_noise
from dawnsift.gpr.checks.trials import Trials, coverage
from dawnsift.gpr.checks.validation_results import SignalTrials
from dawnsift.gpr.checks.verdicts import (
    DETECTION_NATS,
    MOST_CHANCE_ABOVE,
    judged_bins,
    measured_ratios,
)
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.specification import without_signal
from dawnsift.gpr.spectrum.measured import Reach
from dawnsift.gpr.warm_start import WarmStartFit
from error_bar_cases import DEVELOPMENT, KEPT_ASIDE, build
from inputs import DEMO

VALIDATION = DEMO.validation
REALISATIONS = {"development": 6, "aside": 16}  # for each pair of a foreground and a signal
NULLS, NULL_JOBS = 1000, 6


def pairs(part):
    """Each signal kept aside meets every foreground kept aside. The others meet two each, in turn."""
    if part == "aside":
        return [(each, signal) for signal in KEPT_ASIDE[1] for each in KEPT_ASIDE[0]]
    foregrounds, signals = DEVELOPMENT
    return [(foregrounds[n % len(foregrounds)], signals[n // 2]) for n in range(2 * len(signals))]


def first_fit(foreground, signal, rng):
    """A fit as a user makes it, and the trials that start from it."""
    data = foreground.data + signal + thermal_noise(foreground, rng)
    fit = dawnsift.fit_model(replace(foreground, data=data), "layered")
    start = WarmStartFit(fit.model, fit.result)
    no_signal = start.refit_as(without_signal(fit.model.components), rng)
    estimator = Estimator.of(fit.cube, fit.model.data, fit.settings.spectrum)
    return fit, Trials(start, no_signal, estimator, foreground.data)


def injections(fit, trials, every_shape, rng):
    """The ratios in the measured bins: of the run's own injection, and perhaps of the validation's."""
    own, k_range = fit.assessment, VALIDATION.k_h_mpc
    made = [own.injection]
    if every_shape:
        reach = Reach.of(fit.model, fit.result, trials.estimator)
        injector = Injector(trials.model, reach, own.spectrum.delta2_mk2, k_range)
        made += [
            injector.in_cube(injected_spectrum(shape, each * own.injection.level_mk2), rng)
            for shape in VALIDATION.shapes.values()
            for each in VALIDATION.strengths
        ]
    judged = judged_bins(own.spectrum.k_h_mpc, k_range)
    return np.concatenate([measured_ratios(each, judged) for each in made])


def run_pair(cache, count, pair):
    """Every realisation has new noise. Half have the simulated signal, turned by a random phase.

    The others have a Gaussian field of its cylindrical spectrum.
    """
    foreground, signal = (read_cube(each.path(cache)) for each in pair)
    rng = stream(*(each.seed for each in pair))
    fit, trials = first_fit(foreground, signal.data, rng)
    field = GaussianField(measured_covariance(signal, fit.model.data), trials.estimator)
    rows = [
        trials.with_signal(
            field.draw(rng) if n % 2 else signal.data * np.exp(2j * np.pi * rng.random()), rng
        )
        for n in range(count)
    ]
    return {
        "foreground": pair[0].path(cache).stem,
        "signal": pair[1].name,
        "k_h_mpc": fit.spectrum["k_h_mpc"],
        "rows": rows,
        "injections": injections(fit, trials, pair[1].name == "demo", rng),
        "chance_above": fit.assessment.rival.chance_above,
        "faults": fit.diagnostics["faults"],
    }


def run_nulls(cache, job):
    """Delta ln Z_21 of one job's share of the realisations with no signal."""
    case, rng = KEPT_ASIDE[0][job % len(KEPT_ASIDE[0])], stream(KEPT_ASIDE[0][0].seed, "null", job)
    _, trials = first_fit(read_cube(case.path(cache)), 0, rng)
    return [trials.null([1], rng)[0] for _ in range(job, NULLS, NULL_JOBS)]


def stacked(results):
    return SignalTrials.joined([row for each in results for row in each["rows"]])


def figures(results):
    """The coverage, pooled and for each signal and each foreground, and how useful the result is."""
    k = results[0]["k_h_mpc"]
    judged = judged_bins(k, VALIDATION.k_h_mpc)

    def by(key):
        names = dict.fromkeys(each[key] for each in results)
        return {n: coverage(stacked([r for r in results if r[key] == n]), judged) for n in names}

    demo = stacked([each for each in results if each["signal"] == "demo"])
    half_width = (demo.upper_68 - demo.lower_68) / 2 / demo.truth_mk2
    found = {
        "k_h_mpc": k,
        "judged": judged,
        "pooled": coverage(stacked(results), judged),
        "signals": by("signal"),
        "foregrounds": by("foreground"),
        "demo_half_width": half_width.mean(axis=0),
        "injections": np.concatenate([each["injections"] for each in results]),
        "chance_above": [each["chance_above"][judged].max() for each in results],
        "faults": [each["faults"] for each in results],
    }
    return as_mapping(found)


def verdicts(found):
    """Each check: its name, its figure, and the range that passes."""
    pooled, signals, judged = found["pooled"], found["signals"], found["judged"]
    high_k = judged & (found["k_h_mpc"] > 0.26)
    return [
        ("68% intervals, pooled", pooled["coverage_68"], 0.6, 0.8),
        ("95% intervals, pooled", pooled["coverage_95"], 0.9, 1),
        ("95% intervals, worst k bin", pooled["by_bin"]["coverage_95"][judged].min(), 0.85, 1),
        ("95% intervals, worst signal", min(s["coverage_95"] for s in signals.values()), 0.85, 1),
        ("RMS z, worst signal", max(s["rms_z"] for s in signals.values()), 0, 1.5),
        ("demo's half-width, 0.31 and 0.43 h/Mpc", found["demo_half_width"][high_k].max(), 0, 0.25),
        ("demo's detections", signals["demo"]["detection_rate"], 0.9, 1),
        ("least injection in a measured bin", found["injections"].min(), 0.8, np.inf),
    ]


def show(found):
    judged = found["judged"]
    print(f"{'':15} 68%  95%  RMS z; then 95% and recovered over true at", found["k_h_mpc"][judged])
    for name, each in ({"all": found["pooled"]} | found["signals"] | found["foregrounds"]).items():
        held = (f"{each[key]:.2f}" for key in ("coverage_68", "coverage_95", "rms_z"))
        by_bin = (each["by_bin"][key][judged] for key in ("coverage_95", "recovered_ratio"))
        print(f"{name:14}", *held, *by_bin)
    print("The demo's half-width over the truth:", found["demo_half_width"][judged])
    hidden = sum(each > MOST_CHANCE_ABOVE for each in found["chance_above"])
    faulty = sum(map(bool, found["faults"]))
    print(f"Of {len(found['faults'])} first fits, {hidden} hide signal, and {faulty} have faults.")
    for name, figure, least, most in verdicts(found):
        print(f"{'pass' if least <= figure <= most else 'FAIL'}  {name}: {figure:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["development", "aside", "null"])
    parser.add_argument("--cache", type=Path, default=Path("cache/error_bars"))
    parser.add_argument("--catalogue", default="gleam", help="as sky.sources.catalogue")
    parser.add_argument("--map", default="gsm2016", help="as sky.diffuse.map")
    options = parser.parse_args()
    cache = options.cache.resolve()
    np.set_printoptions(precision=2, suppress=True, floatmode="fixed")
    with ProcessPoolExecutor() as pool:
        for part in options.parts:
            foregrounds, signals = DEVELOPMENT if part == "development" else KEPT_ASIDE
            make = partial(build, cache=cache, catalogue=options.catalogue, diffuse_map=options.map)
            list(pool.map(make, foregrounds + signals))
            print(f"Fitting the part `{part}`.", flush=True)
            start = time.monotonic()
            if part == "null":
                gains = np.concatenate(list(pool.map(partial(run_nulls, cache), range(NULL_JOBS))))
                found, rate = {"delta_log_z_21": gains}, np.mean(gains > DETECTION_NATS)
                print(f"{'pass' if rate < 0.01 else 'FAIL'}  false detections: {rate:.3f}")
            else:
                job = partial(run_pair, cache, REALISATIONS[part])
                show(found := figures(list(pool.map(job, pairs(part)))))
            print(f"The fits of `{part}` took {(time.monotonic() - start) / 60:.1f} minutes.\n")
            write_json(cache / f"{part}.json", "summary", found)


if __name__ == "__main__":
    main()
