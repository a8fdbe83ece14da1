"""Error bars and limits where a simpler treatment makes them too narrow or too low."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

import dawnsift
from dawnsift.core.cube import VisibilityCube
from dawnsift.core.result import Result
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.gpr.checks.comparison import FitPair, rms, score_model, z_scores
from dawnsift.gpr.checks.diagnostics import diagnose
from dawnsift.gpr.checks.realisations import thermal_noise
from dawnsift.gpr.checks.subtraction_loss import SubtractedInjection, noise_level_mk2
from dawnsift.gpr.checks.verdicts import check
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.gpr.results import GprFit
from dawnsift.gpr.spectrum.assessment import assess
from dawnsift.gpr.spectrum.recovery import credible_interval, power_draws
from dawnsift.spectra.gridding import beam_factors
from scenes import FREQ, LAG, NOISE, SPECTRUM, estimator_of, fitted, rbf, scene
from support import ROOT, config, gaussian_cube

# The demo's residual foregrounds and noise, plus a signal that peaks at 0.17 h/Mpc. Pairs of
# channels are averaged, to save time. The signal alone has this Delta^2, in mK^2.
PEAKED = ROOT / "tests" / "gpr" / "data" / "peaked.h5"
PEAKED_TRUTH = np.array([18.24, 35.23, 38.96, 35.28, 23.65, 13.27, 7.6, 5.33])
LAYERED = config().gpr.models["layered"]
LAYERED_OF_6791D5A = LAYERED | {
    "tail": LAYERED["tail"] | {"spread": 0.1},
    "edge": {
        "kernel": "rbf",
        "variance": ["log10_uniform", "noise - 2", "noise + 1"],
        "length_mhz": 1.25,
    },
    "signal": {
        "kernel": "curved",
        "variance": ["log10_uniform", "noise - 4", 0],
        "slope": ["normal", 1, 1],
        "curvature": ["normal", 0, 1],
        "anisotropy": ["uniform", 0, 4],
    },
}


def checked_on_the_peak(components):
    """The spectrum, and the checks of a run with no null data. The checks never see the truth."""
    fit = dawnsift.fit_model(read_cube(PEAKED), components)
    record = GprFit.of(
        fit.result,
        fit.model.names,
        components={},
        diagnostics=diagnose(fit.model, fit.result),
        calls=0,
        rejected=0,
    )
    score = score_model(FitPair(record, record), None, fit.assessment, None)
    return fit.spectrum, check(score, (0.1, 0.5))


def test_signal_that_a_foreground_layer_takes_is_found_without_the_truth():
    spectrum, checks = checked_on_the_peak(LAYERED_OF_6791D5A)
    assert np.all((spectrum["upper_95"] < PEAKED_TRUTH)[1:4])
    assert checks.hidden_signal == "fail"
    assert checks.injection == checks.diagnostics == "pass"
    assert "leave out signal that the data allow" in checks.faults[0]


def test_layered_holds_a_peaked_signal():
    spectrum, checks = checked_on_the_peak(LAYERED)
    assert np.all((spectrum["lower_95"] < PEAKED_TRUTH) & (spectrum["upper_95"] > PEAKED_TRUTH))
    assert checks.faults == []
    assert spectrum["measured"][4] and not spectrum["measured"][:3].any()


SIDE, CHANNELS = 24, 16
HANN = np.outer(*[np.hanning(SIDE + 1)[:-1]] * 2)
U, V = np.meshgrid(*[np.fft.fftfreq(SIDE, 0.07 / SIDE)] * 2)
HALF_PLANE = (np.hypot(U, V) > 50) & (np.hypot(U, V) < 150) & (V > 15)


def through_taper(rng):
    """The transform [channel, cell] of tapered images of white noise. Each part has unit variance."""
    images = HANN * rng.standard_normal((CHANNELS, SIDE, SIDE))
    return np.fft.fft2(images)[:, HALF_PLANE] / np.sqrt(np.sum(HANN**2) / 2)


def tapered_cube(data, window):
    cells = U[HALF_PLANE], V[HALF_PLANE], 0.07
    factors = beam_factors(np.ones(1), window)
    return VisibilityCube(data, np.ones(data.shape), FREQ[:CHANNELS], *cells, **factors)


@pytest.mark.parametrize(("window", "least", "most"), [(HANN, 0.8, 1.2), (None, 1.6, 2.4)])
def test_error_bars_count_the_correlation_that_a_taper_makes(window, least, most):
    """This taper makes 3.8 cells worth one, so a cube that fails to record it has z twice too large."""
    rng, z = np.random.default_rng(0), []
    root = np.linalg.cholesky(np.exp(-LAG[:CHANNELS, :CHANNELS] / 0.5))
    kernel = {"kernel": "exponential", "variance": ["uniform", 0.1, 1], "length_mhz": 0.5}
    grid = np.linspace(0.1, 1, 100)[:, None]
    for _ in range(40):
        signal = root @ through_taper(rng)
        cube = tapered_cube(signal + through_taper(rng), window)
        model = Model({"signal": kernel}, GroupedData.of(cube, np.array([50, 150.0])))
        log_like, estimator = Likelihood(model)(grid), Estimator.of(cube, model.data, SPECTRUM)
        posterior = Result(0, 0, grid, softmax(log_like), log_like, "grid")
        draws = power_draws(model, posterior, estimator, (25, 8), rng)
        truth = estimator.delta2(signal)
        z.append(z_scores(np.median(draws, axis=0), *credible_interval(draws, 1), truth))
    assert least < rms(np.array(z)) < most


def test_new_noise_has_the_correlation_of_the_cubes_taper():
    rng = np.random.default_rng(0)
    cube = tapered_cube(through_taper(rng), HANN)
    drawn, real = (
        np.var([np.mean(np.abs(noise()) ** 2, axis=1) for _ in range(100)])
        for noise in (lambda: thermal_noise(cube, rng), lambda: through_taper(rng))
    )
    assert drawn == pytest.approx(real, rel=0.15)


@pytest.fixture(scope="module")
def subtraction():
    """A cube with its fit, and an injected sky."""
    cube, _ = scene(1)
    sky = gaussian_cube(np.random.default_rng(2), 2 * NOISE * np.exp(-LAG / 0.5), FREQ, 0.0).data
    return cube, *fitted(cube), replace(cube, data=sky)


def test_limits_are_raised_by_what_the_subtraction_loses(subtraction):
    """The second CLEAN keeps 70% of the sky's amplitude, and leaves other smooth foregrounds."""
    cube, model, result, sky = subtraction
    other = gaussian_cube(np.random.default_rng(3), 1e-3 * rbf(4), FREQ, 0.0).data
    lossy = SubtractedInjection(sky, replace(cube, data=cube.data + 0.7 * sky.data + other))
    plain, counted = (
        assess(model, result, cube, SPECTRUM, [0.1, 0.5], np.random.default_rng(0), each).arrays()
        for each in (None, lossy)
    )
    for key in ("upper_limit_95", "model_limit_95"):
        np.testing.assert_allclose((plain[key] / counted[key])[1:], 0.49, atol=0.03)
    np.testing.assert_array_equal(plain["thermal_limit_95"], counted["thermal_limit_95"])


def test_loss_is_unknown_where_the_second_subtraction_differs_too_much(subtraction):
    cube, model, result, sky = subtraction
    unrelated = 100 * thermal_noise(cube, np.random.default_rng(3))
    cubes = SubtractedInjection(sky, replace(cube, data=cube.data + sky.data + unrelated))
    assert np.isnan(cubes.kept_share(model, result.best, estimator_of(cube))).all()


def test_every_runs_injection_is_as_strong_as_the_noise(subtraction):
    estimator = estimator_of(cube := subtraction[0])
    noise = estimator.delta2(thermal_noise(cube, np.random.default_rng(0)))
    assert noise_level_mk2(cube, estimator.shells.k[5]) == pytest.approx(noise[5], rel=0.1)
