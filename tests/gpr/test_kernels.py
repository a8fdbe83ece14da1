"""Kernels against the mixtures and transforms that define them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from dawnsift.errors import InputError
from dawnsift.gpr.components import component_cubes
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.kernels.signal import CURVE_NODES, transform
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.gpr.specification import check_model
from dawnsift.gpr.spectrum.recovery import power_draws
from scenes import EDGES, FREQ, MODEL, NOISE, estimator_of, fitted, rbf, scene
from scenes import LAG as LAGS

CUBE, SIGNAL = scene(1)
DATA = GroupedData.of(CUBE, EDGES)
LAG = DATA.axes.lag_mhz


def covariance(**component):
    """[lag, bin] of a kernel of unit variance."""
    model = Model({"own": component | {"variance": ["uniform", 0.5, 2]}}, DATA)
    return model.covariances(np.ones((1, len(model.names)))).coherent[0]


def test_rational_is_a_gamma_mixture_of_rbfs():
    precision = stats.gamma(1 / 0.4, scale=0.4).ppf((np.arange(20_000) + 0.5) / 20_000)
    expected = np.exp(-0.5 * np.outer((LAG / 2) ** 2, precision)).mean(axis=1)
    made = covariance(kernel="rational", length_mhz=2, spread=0.4)
    np.testing.assert_allclose(made[:, 0], expected, atol=1e-4)
    limit, rbf = covariance(kernel="rational", length_mhz=2, spread=0), np.exp(-(LAG**2) / 8)
    np.testing.assert_allclose(limit[:, 0], rbf, atol=1e-9)


def test_horizon_is_the_fringe_of_a_ring_of_sources():
    along = np.cos(np.linspace(0, np.pi, 2001)[1:] - np.pi / 4000)
    expected = np.cos(2 * np.pi * np.outer(1e6 * LAG, along) * 125 / FREQ.mean()).mean(axis=1)
    made = covariance(kernel="horizon", wedge_buffer_us=0)
    np.testing.assert_allclose(made[:, 1], expected, atol=1e-9)


def test_periodic_repeats():
    made = covariance(kernel="periodic", period_mhz=1.2, smoothness=1)[:, 0]
    np.testing.assert_allclose(made[[0, 3, 6, 9]], [1, np.exp(-2), 1, np.exp(-2)])


def test_reflection_is_a_smooth_sky_copied_to_a_delay():
    delays = np.linspace(-3, 3, 6001)
    power = np.exp(-0.5 * ((np.abs(delays) - 1.07) * 2 * np.pi * 2) ** 2)
    expected = np.cos(2 * np.pi * np.outer(LAG, delays)) @ power / power.sum()
    made = covariance(kernel="reflection", delay_us=1.07, length_mhz=2)
    np.testing.assert_allclose(made[:, 0], expected, atol=1e-9)


SMOOTH = {"kernel": "smooth", "slope": 0.7, "wiggle": 0.8, "wiggle_length": 0.6}
SMOOTH |= {"transverse_ratio": 1 / 9, "transverse_index": 0, "k_h_mpc": [0.05, 1]}


def test_smooth_signal_has_the_prior_of_its_gaussian_process():
    kernel = Model({"own": SMOOTH | {"variance": 1}}, DATA).kernels["own"]
    rng, x = np.random.default_rng(0), np.log(CURVE_NODES / 0.3)
    weights = {key: rng.standard_normal(20_000) for key in kernel.priors(SMOOTH)}
    wiggles = np.log(kernel.spectrum(weights | {"slope": 0.7})[0] / 0.3**3) - 0.7 * x
    to_pivot = np.exp(-0.5 * (x / 0.6) ** 2)
    expected = np.exp(-0.5 * ((x[:, None] - x) / 0.6) ** 2) - to_pivot[:, None] - to_pivot + 1
    np.testing.assert_allclose(wiggles.T @ wiggles / 20_000, 0.8**2 * expected, atol=0.05)


def test_transverse_ratio_is_an_anisotropy():
    straight = covariance(**SMOOTH | {"wiggle_length": 1e3})
    expected = covariance(kernel="curved", slope=0.7, curvature=0, anisotropy=2)
    np.testing.assert_allclose(straight, expected)


def test_transverse_index_makes_the_anisotropy_depend_on_k():
    def power(k, mu):
        held = k.clip(0.05, 1) / 0.3
        return (held / 3 + (1 - held / 3) * mu**2) ** 2 * held**0.7 * (0.3 / k) ** 3

    made = covariance(**SMOOTH | {"wiggle_length": 1e3, "transverse_index": 2})
    expected = transform(power, DATA.axes)
    np.testing.assert_allclose(made, expected, atol=0.02 * expected.max())


@pytest.mark.parametrize("key", ["wiggle", "wiggle_length", "k_h_mpc"])
@pytest.mark.parametrize("wrong", [0, "much", True, ["uniform", 0, 1], [1, 0.1], [0, 1], [1e-9, 1]])
def test_setting_of_a_smooth_signal_that_is_not_fitted_is_checked(key, wrong):
    with pytest.raises(InputError, match=rf"mine\.signal\.{key} "):
        check_model(MODEL | {"signal": SMOOTH | {"variance": 1, key: wrong}}, "mine")


OWN_KERNEL = """
from dawnsift.gpr.kernels import Stationary

class Cauchy(Stationary):
    name = "cauchy"

    def profile(self, x, values):
        return 1 / (1 + x * x / 2)
"""


def test_kernel_in_a_users_own_file_is_fitted_as_ours_is(tmp_path):
    (tmp_path / "my kernels.py").write_text(OWN_KERNEL)
    own, ours = (
        Likelihood(Model(MODEL | {"smooth": MODEL["smooth"] | change}, DATA))
        for change in (
            {"kernel": f"{tmp_path}/my kernels.py:cauchy"},
            {"kernel": "rational", "spread": 1},
        )
    )
    unit = np.full((1, 4), 0.4)
    for made, expected in zip(own.with_gradient(unit), ours.with_gradient(unit), strict=True):
        np.testing.assert_allclose(made, expected, rtol=1e-3)


def test_bands_that_fill_all_k_are_white_noise():
    made = covariance(kernel="bands", k_h_mpc=[0.001, 0.2, 0.5, 9])
    np.testing.assert_allclose(made, (LAG == 0)[:, None] * np.ones(2), atol=1e-12)


def test_curved_has_its_slope_and_its_power_at_the_pivot():
    estimator = estimator_of(CUBE)
    k, made = estimator.shells.k, covariance(kernel="curved", slope=2, curvature=0)
    expected = estimator.power_per_k2 * 0.3**3 / (2 * np.pi**2) * (k / 0.3) ** 2
    np.testing.assert_allclose(estimator.expected(made)[2:], expected[2:], rtol=0.06)
    tilted = covariance(kernel="curved", slope=2, curvature=0, anisotropy=1)
    share = estimator.expected(tilted) / estimator.expected(made)
    assert np.all(np.diff(share) > 0) and share[0] > 1 / 4 and 0.97 < share[-1] < 1


@pytest.mark.parametrize(
    ("component", "message"),
    [
        ({"kernel": "bands", "k_h_mpc": [0.2, 0.1], "variance": 1}, "must ascend"),
        ({"kernel": "bands", "k_h_mpc": [0.1, 0.2], "variance": -1}, "variance_1 must be positive"),
        ({"kernel": "rbf", "length_mhz": 1, "variance": 1, "variance_bend": 1}, "variance_index"),
        ({"kernel": "rational", "length_mhz": 1, "variance": 1}, "spread"),
        ({"kernel": "rational", "length_mhz": 1, "variance": 1, "spread": -1}, "spread"),
        ({"kernel": "rbf", "length_mhz": 1, "variance": 1, "incoherent_share": 2}, "not be over 1"),
        ({"kernel": "noise", "scale": 1, "coherent": True}, "new on every night"),
        ({"kernel": "absent.py:mine", "variance": 1}, "absent.py does not exist"),
    ],
)
def test_wrong_parameters_are_named(component, message):
    with pytest.raises(InputError, match=message):
        check_model(MODEL | {"own": component}, "model")


def test_flagged_channels_are_predicted_and_components_add_up():
    kept = np.delete(np.arange(len(FREQ)), [3, 20, 21, 22, 23, 24, 40])
    cube = replace(
        CUBE, data=CUBE.data[kept], noise_variance=CUBE.noise_variance[kept], freq_hz=FREQ[kept]
    )
    (model, result), rng = fitted(cube), np.random.default_rng(0)
    draws = power_draws(model, result, estimator_of(cube), (100, 2), rng)
    pulls = (draws.mean(axis=0) - estimator_of(CUBE).delta2(SIGNAL)) / draws.std(axis=0)
    assert np.abs(pulls).max() < 3
    rest = cube.data - sum(each.data for each in component_cubes(model, result, cube, rng).values())
    whole = (rbf(4) + NOISE * np.exp(-LAGS / 0.5))[np.ix_(kept, kept)] + NOISE * np.eye(len(kept))
    expected = NOISE**2 * np.diag(np.linalg.inv(whole)).mean()
    assert rest.real.var() == pytest.approx(expected, rel=0.08)


def test_components_ignore_each_cells_mean_as_the_fit_does():
    (model, result), offsets = fitted(CUBE), 50 * np.exp(1j * np.arange(len(CUBE.u)))
    plain, shifted = (
        component_cubes(model.with_data(data), result, CUBE, np.random.default_rng(0))
        for data in (CUBE.data, CUBE.data + offsets)
    )
    np.testing.assert_allclose(shifted["signal"].data, plain["signal"].data, atol=1e-9)
    np.testing.assert_allclose(shifted["smooth"].data, plain["smooth"].data + offsets, atol=1e-9)
