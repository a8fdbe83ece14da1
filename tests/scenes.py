"""Small cubes whose foregrounds, signal and noise are known, and the whole analysis of them."""

from dataclasses import replace

import numpy as np

from dawnsift.gpr.assessment import assess
from dawnsift.gpr.comparison import Pair, rank, score_model
from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.diagnostics import diagnose
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fit import fit
from dawnsift.gpr.model import Model
from dawnsift.gpr.specification import twin
from dawnsift.gpr.verdicts import conclude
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
    "signal": config()["gpr"]["models"]["analytic"]["signal"],
}
SAMPLER = config()["gpr"]["sampler"] | {"live_points": 150, "effective_samples": 300}
SPECTRUM = config()["spectrum"] | {"draws": [60, 4, 10]}


def rbf(length_mhz):
    return np.exp(-0.5 * (LAG / length_mhz) ** 2)


def scene(seed, amplitude=NOISE, foregrounds=None):
    """A cube, and the signal in it."""
    rng = np.random.default_rng(seed)
    signal = gaussian_cube(rng, amplitude * np.exp(-LAG / 0.5), FREQ, 0.0).data
    rest = gaussian_cube(rng, rbf(4) if foregrounds is None else foregrounds, FREQ, NOISE)
    return replace(rest, data=rest.data + signal), signal


def fitted(cube, components=MODEL, seed=1):
    model = Model(components, BinnedData.of(cube, EDGES))
    return model, fit(model, SAMPLER, seed)[0]


def estimator_of(cube):
    return Estimator.of(cube, BinnedData.of(cube, EDGES), SPECTRUM)


def analysed(cube, null, signal, components=MODEL):
    """The summary of a run of one model, named `only`."""
    fits = [fitted(data, each) for data in (cube, null) for each in (components, twin(components))]
    records = [
        vars(result) | {"diagnostics": diagnose(model, result), "posterior": {}}
        for model, result in fits
    ]
    assessment = assess(*fits[0], cube, SPECTRUM, np.random.default_rng(0))
    truth = estimator_of(cube).delta2(signal)
    entry = score_model(Pair(*records[:2]), Pair(*records[2:]), assessment, truth)
    return conclude(rank({"only": entry}), [0.1, 0.5])
