"""Upper limits and the cross-night power, over realisations whose signal is known."""

from dataclasses import replace

import numpy as np
import pytest

import dawnsift
from dawnsift.gpr.checks.verdicts import check
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.model import Model
from dawnsift.gpr.spectrum.assessment import shape_free_limits
from dawnsift.gpr.summary import NullTest
from scenes import EDGES, FREQ, LAG, MODEL, NOISE, analysed, estimator_of, night_scene, scene
from support import gaussian_cube

KNOWN = {
    "smooth": {"kernel": "rbf", "variance": ["log10_uniform", -1, 1], "length_mhz": 4},
    "signal": {"kernel": "exponential", "variance": NOISE / 10, "length_mhz": 0.5},
}
EXCESS = {"kernel": "matern32", "coherent": False, "variance": 10 * NOISE, "length_mhz": 0.3}


WHITE = {"kernel": "exponential", "variance": ["log10_uniform", -9, 0], "length_mhz": 0.01}


def limits(cube, components, point=(0,)):
    model = Model(components, GroupedData.of(cube, EDGES))
    return shape_free_limits(model, np.array(point, float), estimator_of(cube))


@pytest.mark.parametrize("modelled", [True, False])
def test_cross_night_power_is_the_signals_within_its_errors_whatever_the_excess(modelled):
    """The errors must hold even if the model knows nothing of an excess of ten times the noise."""
    pulls, held, tightness = [], [], []
    for seed in range(25):
        cube, signal = night_scene(seed, 3, NOISE / 10, 10 * NOISE)
        found = limits(cube, KNOWN | {"excess": EXCESS} if modelled else KNOWN)
        truth = estimator_of(cube).delta2(signal)
        pulls.append((found.cross_night.delta2_mk2 - truth) / found.cross_night.sigma_mk2)
        held.append(found.upper_limit_95 > truth)
        in_mean = estimator_of(cube).delta2(cube.night_data[0] - cube.night_data[1]) / 6
        tightness.append(found.upper_limit_95 / in_mean)
        assert np.all(found.thermal_limit_95 < found.upper_limit_95)
    pulls = np.array(pulls)[:, 3:]  # beyond the foregrounds
    assert abs(pulls.mean()) < 0.3 and 0.7 < pulls.std() < 1.2
    assert np.mean(held) >= 0.93 and np.median(tightness, axis=0)[4:].max() < 0.25


def test_different_flags_on_each_night_leak_no_foregrounds():
    cube, signal = night_scene(1, 2, NOISE)
    variance = cube.night_variance.copy()
    variance[0, [5, 6, 30]] = variance[1, [0, 20, 47]] = variance[1, :, :25] = np.inf
    flagged = replace(
        cube.nights, data=cube.night_data * np.isfinite(variance), noise_variance=variance
    )
    found = limits(replace(cube, nights=flagged), KNOWN)
    pulls = (
        found.cross_night.delta2_mk2 - estimator_of(cube).delta2(signal)
    ) / found.cross_night.sigma_mk2
    assert np.abs(pulls[3:]).max() < 3
    np.testing.assert_allclose(
        found.cross_night.sigma_mk2[3:],
        limits(cube, KNOWN).cross_night.sigma_mk2[3:],
        rtol=0.4,
    )


def test_thermal_limit_and_coherence_have_their_textbook_values():
    cube, _ = night_scene(1, 2, 0)
    white = gaussian_cube(np.random.default_rng(5), 0 * LAG, FREQ, NOISE).data
    shared = replace(cube, nights=replace(cube.nights, data=cube.night_data + white))
    found, estimator = limits(shared, KNOWN), estimator_of(cube)
    np.testing.assert_allclose(found.cross_night.coherence[-2:, 0, 1], 0.5, atol=0.05)
    # One night has twice the noise of the mean, and the product of two has the variance P^2 / 2.
    expected = 1.645 * 2 * estimator.noise / np.sqrt(2 * estimator.shells.modes)
    np.testing.assert_allclose(found.thermal_limit_95[-2:], expected[-2:], rtol=0.15)


@pytest.mark.parametrize("amplitude_error", [0.95, 1.05])
def test_one_nights_limit_allows_for_the_error_of_its_noise(amplitude_error):
    held = {0.1: [], 0: []}
    for seed in range(15):
        cube, _ = scene(seed, 0)
        signal = gaussian_cube(np.random.default_rng(99 + seed), 0 * LAG, FREQ, 0.08 * NOISE).data
        cube = replace(
            cube, data=cube.data + signal, noise_variance=cube.noise_variance * amplitude_error**2
        )
        for error, rows in held.items():
            limit = limits(
                replace(cube, noise_error=error), KNOWN | {"signal": WHITE}, (-6, 0)
            ).upper_limit_95
            rows.append(limit > estimator_of(cube).delta2(signal))
    assert np.mean(held[0.1]) >= 0.93
    assert (np.mean(held[0]) < 0.9) == (amplitude_error > 1)


@pytest.mark.parametrize("amplitude", [0, NOISE / 1000])
def test_model_that_made_a_cube_passes_though_its_signal_is_far_below_the_noise(amplitude):
    (cube, signal), (null, _) = scene(3, amplitude), scene(4, 0)
    model = analysed(cube, null, signal, MODEL).models["only"]
    assert check(replace(model, null=NullTest()), (0.1, 0.5)).faults == []


def test_default_model_of_several_nights_tells_the_excess_from_the_signal():
    cube, signal = night_scene(2, 3, NOISE, 10 * NOISE)
    fit = dawnsift.fit_model(cube, "multi_night", config={"cube": {"bin_width": 50}})
    truth = estimator_of(cube).delta2(signal)
    assert fit.diagnostics["faults"] == []
    pulls = (fit.cross_night["delta2_mk2"] - truth) / fit.cross_night["sigma_mk2"]
    assert np.abs(pulls[3:]).max() < 3
    np.testing.assert_allclose(fit.spectrum["delta2_mk2"][4:], truth[4:], rtol=0.4)
    noise = cube.data - sum(each.data for each in fit.components.values())
    assert noise.real.var() < NOISE / 3
