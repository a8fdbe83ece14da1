"""Repeated fits, injections, window functions and realisations, against answers known otherwise."""

from dataclasses import replace

import numpy as np
import pytest

from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.core.cube import VisibilityCube
from dawnsift.gpr.checks.injection import Injector, injected_spectrum
from dawnsift.gpr.checks.realisations import (
    GaussianField,
    isotropic_covariance,
    measured_covariance,
)
from dawnsift.gpr.checks.subtraction_loss import SubtractedInjection
from dawnsift.gpr.checks.trials import Trials, coverage, narrowed, null_distribution
from dawnsift.gpr.checks.validation_results import SignalTrials
from dawnsift.gpr.fit import fit
from dawnsift.gpr.specification import without_signal
from dawnsift.gpr.spectrum.assessment import shape_free_limits
from dawnsift.gpr.spectrum.measured import Reach
from dawnsift.gpr.spectrum.recovery import power_draws
from dawnsift.gpr.spectrum.response import Response
from dawnsift.gpr.warm_start import WarmStartFit
from dawnsift.settings.gpr import InjectionShape
from dawnsift.sky.gaussian import gaussian_sky, sky_about
from dawnsift.spectra.power import cube_spectra
from scenes import EDGES, FREQ, LAG, MODEL, SAMPLER, SPECTRUM, estimator_of, fitted, rbf, scene
from support import gaussian_cube


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def main():
    cube, signal = scene(1)
    return cube, signal, *fitted(cube)


def recovered(model, result, cube):
    draws = power_draws(model, result, estimator_of(cube), (200, 2), np.random.default_rng(1))
    return np.median(draws, axis=0)


def injector_of(cube, model, result, rng):
    reach = Reach.of(model, result, estimator_of(cube))
    return Injector(WarmStartFit(model, result), reach, recovered(model, result, cube), [0.1, 0.5])


@pytest.mark.parametrize("amplitude", [0, 3e-3])
def test_repeated_fit_agrees_with_nested_sampling(main, rng, amplitude):
    start, data = WarmStartFit(*main[2:]), scene(5, amplitude)[0].data
    model, repeated = start.refit(data, rng)
    nested, _ = fit(model, replace(SAMPLER, engine="nautilus", live_points=150), 1)
    assert repeated.sampler == "hamiltonian"
    assert abs(repeated.log_z - nested.log_z) < 4 * np.hypot(repeated.log_z_err, nested.log_z_err)
    assert start.rough_refit(data, rng)[1].log_z == pytest.approx(nested.log_z, abs=1)
    ours, theirs = (each.draw(4000, rng) for each in (repeated, nested))
    assert np.all(np.abs(ours.mean(0) - theirs.mean(0)) < 0.3 * theirs.std(0))
    np.testing.assert_allclose(ours.std(0), theirs.std(0), rtol=0.25)


def test_narrowed_prior_gives_the_evidence_of_a_fit_with_that_prior():
    cube, _ = scene(2, 1e-4)
    wide, narrow = (
        fitted(cube, MODEL | {"signal": MODEL["signal"] | {"variance": ["log10_uniform", *ends]}})
        for ends in ((-7, 1), (-5, -1))
    )
    assert narrow[1].log_z - wide[1].log_z > 0.5
    np.testing.assert_allclose(
        narrowed(*wide, [1, 0.5]), [wide[1].log_z, narrow[1].log_z], atol=0.25
    )


def test_field_has_its_spectrum_and_the_beam_widens_its_scatter(main, rng):
    scatter = []
    for correlation in (1.0, 2.0):
        estimator = estimator_of(replace(main[0], beam_correlation=correlation))
        field = GaussianField(isotropic_covariance(lambda k: 1e3 * k**3, estimator), estimator)
        ratio = [
            estimator.delta2(field.draw(rng)) / (1e3 * estimator.shells.k**3) for _ in range(150)
        ]
        np.testing.assert_allclose(np.mean(ratio, axis=0), 1, atol=0.06)
        scatter.append(np.var(ratio, axis=0)[3:].mean())
    assert 1.5 < scatter[1] / scatter[0] < 2.4


def test_measured_covariance_has_the_spectrum_of_its_cube(main):
    cube, signal, model, _ = main
    estimator, covariance = (
        estimator_of(cube),
        measured_covariance(replace(cube, data=signal), model.data),
    )
    np.testing.assert_allclose(
        estimator.expected(covariance)[3:], estimator.delta2(signal)[3:], rtol=0.1
    )


def test_gaussian_sky_has_its_spectrum(main, rng):
    grid = sky_about(main[0])
    sky = gaussian_sky(lambda k: 1e3 * k**3, grid, FREQ, PLANCK_2018, rng)
    size = grid.size // 2
    middle = sky.data[:, size // 2 : size // 2 + size, size // 2 : size // 2 + size]
    u, v = np.meshgrid(*[np.fft.fftfreq(size, grid.pixel)] * 2)
    kept = (np.hypot(u, v) > 50) & (np.hypot(u, v) < 150) & (v > 0)
    data = np.fft.fft2(middle, norm="forward")[:, kept]
    cube = VisibilityCube(data, np.ones(data.shape), FREQ, u[kept], v[kept], size * grid.pixel)
    spectra = cube_spectra(cube, EDGES, np.array([0.2, 0.5, 1]), "hann")
    np.testing.assert_allclose(spectra.delta2_mk2, 1e3 * spectra.k_h_mpc**3, rtol=0.1)


def test_injection_counts_what_a_subtraction_loses(main, rng):
    cube, _, model, result = main
    estimator = estimator_of(cube)
    injector = injector_of(cube, model, result, rng)
    field = gaussian_cube(rng, 2e-4 * np.exp(-LAG / 0.5), FREQ, 0.0).data
    for amplitude in (1.0, 0.7):
        alone, added = (replace(cube, data=each) for each in (field, cube.data + amplitude * field))
        injected = estimator.delta2(field)
        spectrum = injected_spectrum(InjectionShape(estimator.shells.k, injected), injected[4])
        made = injector.through_subtraction(
            SubtractedInjection(alone, added), spectrum, injected, rng
        )
        np.testing.assert_allclose(made.subtraction_ratio[made.measured], amplitude**2, atol=0.13)
        ratio = made.recovered_ratio[made.measured]
        assert len(ratio) >= 3
        np.testing.assert_allclose(ratio, amplitude**2, atol=0.13)


def test_window_predicts_where_power_in_one_bin_is_reported(main, rng):
    cube, _, model, result = main
    estimator, before = estimator_of(cube), recovered(model, result, cube)
    band, (low, high) = 4, estimator.shells.edges[4]
    injector, level = injector_of(cube, model, result, rng), 0.7 * before[band]

    def top_hat(k):
        return level * (k / estimator.shells.k[band]) ** 3 * (k >= low) * (k < high)

    made = [injector.in_cube(top_hat, rng) for _ in range(3)]
    change = np.mean([each.recovered_ratio * each.injected_mk2 for each in made], 0) / level
    window = Response.of(model, result, estimator).window[:, band]
    assert 0.1 < window[band] < 1
    np.testing.assert_allclose(change[2:], window[2:], atol=0.05, rtol=0.25)


def test_free_power_scatters_about_the_truth_by_its_error_and_the_limit_holds(main, rng):
    warm_start, pulls, held = WarmStartFit(*main[2:]), [], []
    for seed in range(10, 22):
        cube, signal = scene(seed)
        (model, result), estimator = warm_start.refit(cube.data, rng), estimator_of(main[0])
        response = Response.of(model, result, estimator)
        pulls.append((response.band_powers - estimator.delta2(signal)) / response.band_power_errors)
        held.append(
            shape_free_limits(model, result.best, estimator).upper_limit_95
            > estimator.delta2(signal)
        )
    assert 0.7 < np.std(pulls) < 1.25 and abs(np.mean(pulls)) < 0.35
    assert np.mean(held) >= 0.95


def test_free_power_agrees_with_a_fit_of_free_bands(main):
    cube, _, model, result = main
    estimator, edges = estimator_of(cube), [0.001, *SPECTRUM.k_edges[3:], 3]
    response = Response.of(model, result, estimator)
    bands = {"kernel": "bands", "k_h_mpc": edges, "variance": ["log10_uniform", -7, -1]}
    free = recovered(*fitted(cube, MODEL | {"signal": bands}), cube)
    assert np.all(np.abs(free - response.band_powers)[4:] < response.band_power_errors[4:])


def test_trials_hold_for_a_right_model_and_not_for_a_wrong_one(main, rng):
    cube, _, _, _ = main
    estimator, foregrounds = estimator_of(cube), gaussian_cube(rng, rbf(4), FREQ, 0.0).data
    covariance = 1e-4 * np.exp(-estimator.data.axes.lag_mhz[:, None] / 0.5) * np.ones(2)
    field, judged = GaussianField(covariance, estimator), np.ones(len(estimator.shells.k), bool)

    def counted(components, count):
        pair = (
            WarmStartFit(*fitted(cube, each)) for each in (components, without_signal(components))
        )
        trials = Trials(*pair, estimator, foregrounds)
        signals = [field.draw(rng) for _ in range(count)]
        rows = [(trials.with_signal(each, rng), trials.null([1.0], rng)) for each in signals]
        with_signal, gains = zip(*rows, strict=True)
        covered = coverage(SignalTrials.joined(with_signal), judged)
        return covered, null_distribution(np.array(gains), [1], 50)

    right, null = counted(MODEL, 16)
    assert 0.55 < right.coverage_68 < 0.82 and right.rms_z < 1.35
    assert null.false_detection_rate == 0 and right.detection_rate == 1
    assert null.data_p_value == pytest.approx(1 / 17) and null.data_from_null_sigma > 10
    wrong, null = counted(MODEL | {"smooth": MODEL["smooth"] | {"length_mhz": 6}}, 3)
    assert wrong.coverage_68 < 0.5 and null.false_detection_rate == 1


def test_injected_spectrum_is_its_level_at_the_pivot():
    delta2 = injected_spectrum(InjectionShape([0.1, 1], [5, 500]), 9.0)
    np.testing.assert_allclose(delta2(np.array([0.01, 0.1, 0.3, 0.6])), [1, 1, 9, 36])
