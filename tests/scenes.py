"""Small cubes whose foregrounds, signal and noise are known, and the whole analysis of them."""

from dataclasses import replace

import numpy as np

from dawnsift.core.cube import Nights
from dawnsift.gpr.checks.comparison import FitPair, score_model
from dawnsift.gpr.checks.diagnostics import diagnose
from dawnsift.gpr.checks.verdicts import conclude
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fit import fit
from dawnsift.gpr.model import Model
from dawnsift.gpr.results import GprFit
from dawnsift.gpr.specification import without_signal
from dawnsift.gpr.spectrum.assessment import assess
from support import config, gaussian_cube

FREQ = 122e6 + 2e5 * np.arange(48)
LAG = np.abs(np.subtract.outer(FREQ, FREQ)) / 1e6
EDGES = np.array([50, 100, 150.0])
NOISE = 1e-4
MODEL = {
    "smooth": {
        "kernel": "rbf",
        "variance": ["log10_uniform", -2, 1],
        "length_mhz": ["uniform", 2, 9],
    },
    "signal": config().gpr.models["analytic"]["signal"],
}
SAMPLER = replace(config().gpr.sampler, effective_samples=300)
SPECTRUM = replace(config().spectrum, draws=[60, 4, 10])


def rbf(length_mhz):
    return np.exp(-0.5 * (LAG / length_mhz) ** 2)


def scene(seed, amplitude=NOISE, foregrounds=None):
    """A cube, and the signal in it."""
    rng = np.random.default_rng(seed)
    signal = gaussian_cube(rng, amplitude * np.exp(-LAG / 0.5), FREQ, 0.0).data
    rest = gaussian_cube(rng, rbf(4) if foregrounds is None else foregrounds, FREQ, NOISE)
    return replace(rest, data=rest.data + signal), signal


def night_scene(seed, count, amplitude=NOISE, excess=0.0, freq=FREQ):
    """A cube of several nights, each with noise and a Matern excess of its own, and the signal."""
    rng, lag = np.random.default_rng(seed), np.abs(np.subtract.outer(freq, freq)) / 1e6
    signal = gaussian_cube(rng, amplitude * np.exp(-lag / 0.5), freq, 0.0).data
    sky = gaussian_cube(rng, np.exp(-0.5 * (lag / 4) ** 2), freq, 0.0).data + signal
    own = excess * (1 + np.sqrt(3) * lag / 0.3) * np.exp(-np.sqrt(3) * lag / 0.3)
    nights = [gaussian_cube(rng, own, freq, NOISE) for _ in range(count)]
    data = sky + [night.data for night in nights]
    several = Nights(data, np.full(data.shape, NOISE), tuple(f"night {n}" for n in range(count)))
    mean = {"data": data.mean(axis=0), "noise_variance": nights[0].noise_variance / count}
    return replace(nights[0], **mean, nights=several), signal


def fitted(cube, components=MODEL, seed=1):
    model = Model(components, GroupedData.of(cube, EDGES))
    return model, fit(model, SAMPLER, seed)[0]


def estimator_of(cube):
    return Estimator.of(cube, GroupedData.of(cube, EDGES), SPECTRUM)


def analysed(cube, null, signal, components=MODEL):
    """The summary of a run of one model, named `only`."""
    fits = [
        fitted(data, each)
        for data in (cube, null)
        for each in (components, without_signal(components))
    ]
    records = [
        GprFit.of(
            fit, model.names, components={}, diagnostics=diagnose(model, fit), calls=0, rejected=0
        )
        for model, fit in fits
    ]
    assessment = assess(*fits[0], cube, SPECTRUM, (0.1, 0.5), np.random.default_rng(0))
    truth = estimator_of(cube).delta2(signal)
    entry = score_model(FitPair(*records[:2]), FitPair(*records[2:]), assessment, truth)
    return conclude({"only": entry}, (0.1, 0.5))
