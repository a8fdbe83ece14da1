import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.linalg import null_space
from scipy.stats import multivariate_normal

from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.fisher import covariance_derivatives, score_and_fisher
from dawnsift.gpr.kernels.base import KERNELS
from dawnsift.gpr.kernels.signal import Table
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.gpr.solvers import LapackSolver, fastest_solver
from dawnsift.gpr.solvers.equal_nights import EqualNightsSolver
from scenes import night_scene
from support import config, gaussian_cube, random_decoder

MODELS = config().gpr.models


def binned(freq_mhz, bins=4, noise=1e-2):
    covariance = np.exp(-0.5 * np.subtract.outer(freq_mhz, freq_mhz) ** 2 / 9)
    variance = noise * (freq_mhz / 128) ** -5
    cube = gaussian_cube(np.random.default_rng(1), covariance, freq_mhz * 1e6, variance)
    return GroupedData.of(cube, np.linspace(50, 150, bins + 1))


def dense_log_likelihood(model, point, centred):
    """All the nights of each group as one Gaussian, from the definition."""
    own, total = model.covariances(point[None]), 0.0
    for group in model.data.groups:
        nights, held = len(group.nights), group.held.ravel()
        coherent, incoherent = (
            each[0, group.lag_index, group.bin] for each in (own.coherent, own.incoherent)
        )
        full = np.kron(np.ones((nights, nights)), coherent) + np.kron(np.eye(nights), incoherent)
        full = full[np.ix_(held, held)] + own.noise_scale[0] * np.diag(group.noise[group.held])
        contrasts = null_space(np.ones((1, len(full)))).T if centred else np.eye(len(full))
        normal = multivariate_normal(cov=contrasts @ full @ contrasts.T)
        total += normal.logpdf((contrasts @ group.columns[group.held]).T).sum()
        # Those contrasts are blind to the nights' common mean, but have a Jacobian of their own.
        total += centred * group.column_count / 2 * np.log(len(group.channels) / len(full))
    return total


@pytest.mark.parametrize("solver", [None, LapackSolver])
@pytest.mark.parametrize("centred", [True, False])
@pytest.mark.parametrize(("channels", "bins"), [(9, 1), (14, 4), (23, 9), (40, 17)])
@pytest.mark.parametrize("name", ["alpha_noise", "alpha_varl"])
def test_matches_the_dense_gaussian_with_flagged_channels(name, channels, bins, centred, solver):
    rng = np.random.default_rng(channels)
    data = binned(122 + 0.2 * np.sort(rng.choice(channels + 5, channels, replace=False)), bins)
    model = Model(MODELS[name], data, random_decoder(rng))
    points = model.from_unit(rng.random((3, len(model.names))))
    expected = [dense_log_likelihood(model, point, centred) for point in points]
    np.testing.assert_allclose(Likelihood(model, centred, solver)(points), expected, rtol=1e-8)


@pytest.mark.parametrize(("channels", "bins"), [(203, 1), (333, 9)])
def test_wide_bands_give_lapacks_values(channels, bins):
    model = Model(MODELS["analytic"], binned(122 + 0.05 * np.arange(channels), bins))
    unit = np.random.default_rng(0).random((2, len(model.names)))
    expected = Likelihood(model, solver=LapackSolver).on_unit_cube(unit)
    np.testing.assert_allclose(Likelihood(model).on_unit_cube(unit), expected, rtol=1e-9)


def uneven_nights(count, channels):
    """Each night has its own noise, and lacks some channels and cells of its own."""
    rng = np.random.default_rng(count)
    cube, _ = night_scene(count, count, freq=122e6 + 2e5 * np.arange(channels), excess=1e-3)
    variance = cube.night_variance * rng.uniform(0.5, 2, (count, channels, 1))
    variance[0, [2, channels - 1]] = variance[1, [0, 5, 6]] = variance[1, :, ::3] = np.inf
    nights = replace(
        cube.nights, data=cube.night_data * np.isfinite(variance), noise_variance=variance
    )
    return GroupedData.of(replace(cube, nights=nights), np.array([50, 100, 150.0]))


@pytest.mark.parametrize("solver", [None, LapackSolver])
@pytest.mark.parametrize("centred", [True, False])
@pytest.mark.parametrize(("count", "channels"), [(2, 12), (3, 13), (5, 18)])
def test_nights_with_flags_of_their_own_match_the_dense_gaussian(count, channels, centred, solver):
    model = Model(MODELS["multi_night_reflection"], uneven_nights(count, channels))
    assert {len(group.nights) for group in model.data.groups} == {count, count - 1}
    points = model.from_unit(np.random.default_rng(0).uniform(0.2, 0.8, (11, len(model.names))))
    expected = [dense_log_likelihood(model, point, centred) for point in points]
    np.testing.assert_allclose(Likelihood(model, centred, solver)(points), expected, rtol=1e-7)


@pytest.mark.parametrize("centred", [True, False])
def test_nights_of_equal_noise_take_the_short_way_to_the_same_value_and_gradient(centred):
    cube, _ = night_scene(1, 4, freq=122e6 + 2e5 * np.arange(13), excess=1e-3)
    model = Model(MODELS["multi_night"], GroupedData.of(cube, np.array([50, 100, 150.0])))
    assert fastest_solver(model.data) is EqualNightsSolver
    unit = np.random.default_rng(0).uniform(0.3, 0.7, (3, len(model.names)))
    values, gradient = Likelihood(model, centred).with_gradient(unit)
    expected = [dense_log_likelihood(model, point, centred) for point in model.from_unit(unit)]
    np.testing.assert_allclose(values, expected, rtol=1e-7)
    general = Likelihood(model, centred, LapackSolver).with_gradient(unit)[1]
    np.testing.assert_allclose(gradient, general, rtol=1e-5, atol=1e-4)


# For each kernel, priors on all of the parameters that it can take.
WIDE = ["log10_uniform", -3, 0]
GROWING = {"variance": WIDE} | dict.fromkeys(
    ("variance_index", "variance_bend", "noise_index"), ("normal", 0, 1)
)
LENGTH = {"length_mhz": ["uniform", 0.5, 3], "length_index": ["log10_normal", 0, 0.3]}
WEDGE = {"wedge_angle_rad": ["uniform", 0, 0.5], "wedge_buffer_us": ["uniform", 0.1, 0.5]}
SIGNAL = {"variance": WIDE, "anisotropy": ["uniform", 0, 2]}
EVERY_PARAMETER = {
    "rbf": GROWING | WEDGE,
    "matern52": GROWING | LENGTH,
    "matern32": GROWING | WEDGE,
    "exponential": GROWING | LENGTH,
    "rational": GROWING | LENGTH | {"spread": ["uniform", 0, 1]},
    "horizon": GROWING | {"wedge_buffer_us": ["uniform", 0, 0.3]},
    "reflection": GROWING | {"delay_us": ["uniform", 0, 2], "length_mhz": ["uniform", 1, 3]},
    "periodic": GROWING | {"period_mhz": ["uniform", 1, 2], "smoothness": ["uniform", 1, 3]},
    "noise": {"scale": ["uniform", 0.5, 2]},
    "table": SIGNAL | {"k_h_mpc": [0.1, 0.3, 1], "delta2": [1, 4, 5]},
    "vae": SIGNAL | {"x1": ["uniform", -2, 2], "x2": ["normal", 0, 1]},
    "curved": SIGNAL | {"slope": ["normal", 1, 1], "curvature": ["normal", 0, 1]},
    "smooth": MODELS["layered"]["signal"] | {"variance": WIDE},
    "bands": {"variance": WIDE, "k_h_mpc": [0.05, 0.2, 0.5, 2]},
}


def test_every_kernel_of_ours_has_its_gradient_checked():
    ours = {
        name for name, kernel in KERNELS.items() if kernel.__module__.startswith("dawnsift.gpr")
    }
    assert set(EVERY_PARAMETER) == ours


@pytest.mark.parametrize("solver", [None, LapackSolver])
@pytest.mark.parametrize("nights", [1, 3])
@pytest.mark.parametrize("kernel", EVERY_PARAMETER)
def test_gradient_agrees_with_finite_differences(kernel, nights, solver):
    rng = np.random.default_rng(1)
    data = uneven_nights(nights, 14) if nights > 1 else binned(122 + 0.2 * np.arange(14), 9)
    own = {
        key: list(each) if isinstance(each, tuple) else each
        for key, each in EVERY_PARAMETER[kernel].items()
    }
    own |= {"kernel": kernel} | ({"incoherent_share": WIDE} if kernel != "noise" else {})
    smooth = {"kernel": "rbf", "variance": 1, "length_mhz": 3}
    model = Model({"own": own, "smooth": smooth}, data, random_decoder(rng))
    likelihood, unit = (
        Likelihood(model, solver=solver),
        rng.uniform(0.2, 0.8, (2, len(model.names))),
    )
    values, gradient = likelihood.with_gradient(unit)
    np.testing.assert_allclose(values, likelihood.on_unit_cube(unit), rtol=1e-11)
    for point, exact in zip(unit, gradient, strict=True):
        high, low = (
            likelihood.on_unit_cube(point + step * np.eye(len(point))) for step in (1e-5, -1e-5)
        )
        np.testing.assert_allclose(
            exact, (high - low) / 2e-5, rtol=1e-4, atol=1e-6 * np.abs(exact).max()
        )


def test_score_and_fisher_matrix_of_nights_match_the_dense_ones():
    model = Model(MODELS["multi_night"], uneven_nights(3, 10))
    unit = np.full((1, len(model.names)), 0.55)
    (point,), own = model.from_unit(unit), model.covariances(model.from_unit(unit))
    directions, expected = covariance_derivatives(model, point), 0
    for group in model.data.groups:
        held, ones = group.held.ravel(), np.ones((len(group.nights),) * 2)
        contrasts = null_space(np.ones((1, held.sum()))).T

        def dense(each, n, group=group, held=held, ones=ones, contrasts=contrasts):
            parts = [
                part[n, group.lag_index, group.bin] for part in (each.coherent, each.incoherent)
            ]
            full = (np.kron(ones, parts[0]) + np.kron(np.eye(len(ones)), parts[1]))[
                np.ix_(held, held)
            ]
            return (
                contrasts
                @ (full + each.noise_scale[n] * np.diag(group.noise[group.held]))
                @ contrasts.T
            )

        solved = np.linalg.solve(dense(own, 0), [dense(directions, n) for n in range(len(point))])
        expected += group.column_count / 2 * np.einsum("iab,jba->ij", solved, solved)
    score, fisher = score_and_fisher(model, point, directions)
    np.testing.assert_allclose(
        score, Likelihood(model).with_gradient(unit)[1][0], rtol=1e-5, atol=1e-5
    )
    np.testing.assert_allclose(fisher, expected, rtol=1e-5, atol=1e-8 * expected.max())


def test_model_survives_being_sent_to_another_process():
    model = Model(MODELS["layered"], binned(122 + 0.2 * np.arange(12)))
    unit, copy = np.full((1, len(model.names)), 0.4), pickle.loads(pickle.dumps(model))
    assert Likelihood(copy).on_unit_cube(unit) == Likelihood(model).on_unit_cube(unit)


@pytest.mark.parametrize("noise", [1e-6, 1e-16])
@pytest.mark.parametrize("name", MODELS)
def test_every_corner_of_every_prior_is_finite_or_a_counted_rejection(name, noise):
    data = binned(122 + 0.1 * np.arange(121), noise=noise)
    model = Model(MODELS[name], data, random_decoder(np.random.default_rng(2)))
    likelihood = Likelihood(model)
    # A normal prior has no end, so its corners are at 3 sigma. Of very many, 512 are drawn.
    ends = [(0.00135, 0.99865) if each.prior.normal else (0.0, 1.0) for each in model.free]
    numbers = np.random.default_rng(3).choice(2 ** len(ends), min(2 ** len(ends), 512), False)
    corners = np.choose(numbers[:, None] >> np.arange(len(ends)) & 1, np.transpose(ends))
    values = likelihood.on_unit_cube(corners)
    assert np.all(np.isfinite(values) | (values == -np.inf))
    assert likelihood.rejected == np.sum(values == -np.inf)
    assert (likelihood.rejected > 0) == (noise < 1e-10)


def test_signal_kernel_is_the_cosine_transform_of_the_power():
    data = binned(122 + 0.1 * np.arange(30)).axes
    k = np.geomspace(0.03, 3, 200)
    ours = Table(data, {"k_h_mpc": k, "delta2": k**1.2})({"variance": 2.0})[0]
    geometry, limit = data.geometry, data.geometry.k_par(5e-6)

    def transform(lag_mhz, baseline):
        depth, k_perp = lag_mhz * 1e6 * geometry.per_hz, geometry.k_perp(baseline)
        return quad(lambda q: np.hypot(q, k_perp) ** -1.8, 0, limit, weight="cos", wvar=depth)[0]

    expected = np.array([[transform(lag, u) for u in data.baseline] for lag in data.lag_mhz])
    np.testing.assert_allclose(ours, 2 * expected / expected[0].max(), atol=2e-3)
