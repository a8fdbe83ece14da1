"""Whole inferences on the toy simulator, which is fast enough to call directly."""

from dataclasses import astuple, replace

import numpy as np
import pytest

from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.formats.chains import quantiles
from dawnsift.inference import simulations
from dawnsift.inference.design import first_round, next_round
from dawnsift.inference.emulator import Emulator
from dawnsift.inference.measurements import Measurements
from dawnsift.inference.problem import Problem
from dawnsift.inference.simulations import Simulations, simulate
from dawnsift.sampling.engines import sample
from dawnsift.sampling.target import Target
from dawnsift.settings.inference import FreeParameters, Likelihoods
from dawnsift.settings.sky import CubeSeries
from dawnsift.settings.tasks import ProblemSettings
from support import config

MODEL = CubeSeries(
    "toy", box_mpc=96, cells=16, refinement=1, redshifts=(7, 9), cosmology=PLANCK_2018
)
DEMO = config().inference
SETTINGS = ProblemSettings(
    MODEL,
    FreeParameters(log_f_star=None, log_f_esc=("uniform", -2, 0), log_m_turn=None),
    DEMO.fixed,
    Likelihoods(luminosity_function=False, optical_depth=False, dark_fraction=False),
    mu_min=0.5,
    denoiser="shipped",
)
DIRECT = replace(SETTINGS, direct_seed=1)


def designed(problem, unit):
    return simulate(MODEL, problem.space.from_unit(unit), [1] * len(unit))


def designed_problem(seed):
    z, k = np.repeat([7.0, 9.0], 2), np.tile([0.15, 0.3], 2)
    data = Measurements(z, k, np.zeros(4), 25 * np.eye(4), np.zeros(4, bool), np.eye(4))
    blank, rng = Problem(SETTINGS, "all_modes", None, data), np.random.default_rng(seed)
    truth, _ = blank.observe(
        simulate(MODEL, np.tile(blank.space.fixed, (20, 1)), range(2, 22)).delta2
    )
    first = replace(
        blank,
        data=replace(data, delta2=truth.mean(axis=0)),
        design=designed(blank, first_round(12, 1, rng)),
    )
    both = first.design, designed(first, next_round([first], 16, rng))
    return replace(
        first,
        design=Simulations(
            *(np.concatenate(pair) for pair in zip(*map(astuple, both), strict=True))
        ),
    )


@pytest.fixture(scope="module")
def problem():
    return designed_problem(1)


def interval(problem, engine):
    result = sample(Target(problem.log_likelihood, 1), replace(DEMO.sampler, engine=engine), 1)
    return quantiles(
        problem.space.from_unit(result.samples)[:, problem.space.columns], result.weights
    )[:, 0]


def test_interpolation_agrees_with_direct_simulation(problem):
    low, median, high = interval(replace(problem, settings=DIRECT), "grid")
    ours = interval(problem, "hamiltonian")
    np.testing.assert_allclose(ours, interval(problem, "grid"), atol=0.05 * (high - low))
    # So small a box answers in steps, and one design can give a posterior that is a third too narrow.
    designs = np.array([interval(designed_problem(seed), "grid") for seed in range(1, 6)])
    assert np.abs(designs[:, 1] - median).max() < 0.7 * (high - low) / 2
    assert np.mean(designs[:, 2] - designs[:, 0]) == pytest.approx(high - low, rel=0.2)
    assert abs(median - DEMO.fixed.log_f_esc) < 2 * (high - low)


def test_failed_and_ionised_simulations_are_counted_and_never_a_good_fit(problem, monkeypatch):
    real = simulations.simulated_cubes

    def faulty(settings, astrophysics, seed):
        if astrophysics["log_f_esc"] < -1.7:
            raise RuntimeError("no convergence")
        for index, cube, gas in real(settings, astrophysics, seed):
            yield (index, 0 * cube, 0.0) if astrophysics["log_f_esc"] > -0.4 else (index, cube, gas)

    monkeypatch.setattr(simulations, "simulated_cubes", faulty)
    design = designed(problem, np.linspace(0.025, 0.975, 20)[:, None])
    assert (design.failed.sum(), design.ionised.sum()) == (3, 4)
    limits = replace(problem.data, is_limit=np.ones(4, bool))  # which no power at all would satisfy
    for settings in (SETTINGS, DIRECT):
        faulted = replace(problem, design=design, data=limits, settings=settings)
        assert np.isfinite(faulted.log_likelihood(np.array([[0.05], [0.4], [0.95]]))).tolist() == [
            False,
            True,
            False,
        ]


def test_emulators_stated_error_is_about_its_real_one():
    rng = np.random.default_rng(2)
    known, new = rng.random((60, 3)), rng.uniform(0.1, 0.9, (300, 3))

    def function(x):
        return np.c_[np.sin(4 * x[:, 0]) + x[:, 1] ** 2, np.exp(x[:, 0] * x[:, 1])]

    values, error = Emulator(known, function(known))(new)
    misses = np.abs(values - function(new))
    assert misses.max() < 0.05
    assert np.mean(misses < error) > 0.6 and np.median(error) < 6 * np.median(misses)
