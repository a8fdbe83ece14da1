"""Likelihoods on the unit cube whose evidence is one."""

import logging
from dataclasses import replace

import numpy as np
import pytest
from anesthetic import read_chains
from scipy.special import logsumexp, ndtri, softmax
from scipy.stats import multivariate_normal, norm

from dawnsift.core import progress
from dawnsift.errors import InputError
from dawnsift.formats.chains import FitRecord, read_fit, write_fit
from dawnsift.sampling.coordinates import Coordinates
from dawnsift.sampling.engines import sample
from dawnsift.sampling.hamiltonian import hamiltonian_sample
from dawnsift.sampling.priors import Prior
from dawnsift.sampling.target import Target
from dawnsift.settings.gpr import SamplerSettings

SETTINGS = SamplerSettings("hamiltonian", live_points=300, effective_samples=1000)


def narrow(unit):
    covariance = 1e-6 * (0.1 * np.eye(8) + 0.9)
    return np.atleast_1d(multivariate_normal(np.full(8, 0.3), covariance).logpdf(unit))


def two_modes(unit):
    near, far = (norm(centre, 0.02).logpdf(unit).sum(axis=1) for centre in (0.25, 0.75))
    return logsumexp([near + np.log(0.3), far + np.log(0.7)], axis=0)


def like_null_data(unit):
    """Two tight parameters, one against its edge, and one that matters only where that is large."""
    cliff = unit[:, 2] * (5 + 50 * unit[:, 3])
    return (
        norm(0.5, 0.003).logpdf(unit[:, :2]).sum(axis=1)
        - cliff
        + np.log(5 + 50 * unit[:, 3])
        - np.log1p(-np.exp(-5 - 50 * unit[:, 3]))
    )


def half_rejected(unit):
    return np.where(unit[:, 0] < 0.5, np.log(2), -np.inf) + norm(0.5, 0.05).logpdf(unit[:, 1])


def ring(unit):
    return norm(0.3, 0.01).logpdf(np.hypot(*(unit - 0.5).T)) - np.log(2 * np.pi * 0.3)


def curved_ridge(unit):
    """Each of the coordinates 1, 3 and 5 follows a parabola in the one before it. The last six are flat."""
    offsets, widths = unit[:, :-6] - 0.5, np.geomspace(0.03, 0.001, unit.shape[1] - 6)
    widths[:6] = [0.05, 0.01] * 3
    offsets[:, 1:6:2] -= 4 * offsets[:, 0:6:2] ** 2 - 0.2
    gradient = np.zeros_like(unit)
    gradient[:, :-6] = -offsets / widths**2
    gradient[:, 0:6:2] -= 8 * offsets[:, 0:6:2] * gradient[:, 1:6:2]
    return norm(0, widths).logpdf(offsets).sum(axis=1), gradient


def two_peaks(unit):
    """The narrower one is the higher, but has less of the mass."""
    peaks = [(0.35, 0.015, 0.3), (0.65, 0.02, 0.7)]
    parts = [norm(at, width).logpdf(unit).sum(axis=1) + np.log(mass) for at, width, mass in peaks]
    slopes = [(at - unit) / width**2 for at, width, _ in peaks]
    return logsumexp(parts, axis=0), np.einsum("kp,kpd->pd", softmax(parts, axis=0), slopes)


def one_rough(unit):
    """The first coordinate has 25 bumps across its whole range, and the others one peak."""
    phase, offsets = 50 * np.pi * unit[:, 0], unit[:, 1:] - 0.5
    log_like = 2 * np.cos(phase) - np.log(np.i0(2)) + norm(0, 0.02).logpdf(offsets).sum(axis=1)
    return log_like, np.c_[-100 * np.pi * np.sin(phase), -offsets / 0.02**2]


def with_gradient(function, size):
    return Target(lambda unit: function(unit)[0], size, function)


@pytest.mark.parametrize(
    ("engine", "likelihood", "size"),
    [
        ("hamiltonian", narrow, 8),
        ("hamiltonian", two_modes, 4),
        ("hamiltonian", like_null_data, 4),
        ("hamiltonian", half_rejected, 2),
        ("hamiltonian", ring, 2),
        ("nautilus", two_modes, 2),
        ("nautilus", like_null_data, 4),
    ],
)
def test_recovers_an_evidence_of_one(engine, likelihood, size):
    result = sample(Target(likelihood, size), replace(SETTINGS, engine=engine), 1)
    assert result.sampler == engine and result.stopped_after is None
    assert result.log_z_err < 0.05
    assert abs(result.log_z) < 4 * result.log_z_err


@pytest.mark.parametrize("size", [30, 40])
def test_curved_ridge_with_flat_directions(size):
    result = sample(with_gradient(curved_ridge, size), replace(SETTINGS, effective_samples=400), 1)
    assert result.stopped_after is None and result.log_z_err < 0.08
    assert abs(result.log_z) < 4 * result.log_z_err
    spread = np.sqrt(np.diag(np.cov(result.samples.T, aweights=result.weights)))
    np.testing.assert_allclose(spread[[0, 2, 4, -1]], [0.05] * 3 + [12**-0.5], rtol=0.2)


def test_adapting_the_mixture_does_not_pull_the_evidence_down():
    """A mixture that is fitted to the chains' latest states gives -0.17 here."""
    settings = replace(SETTINGS, effective_samples=400)
    log_z = [sample(with_gradient(curved_ridge, 18), settings, seed).log_z for seed in range(10)]
    assert abs(np.mean(log_z)) < 0.12


def test_every_bump_of_a_rough_direction_is_counted():
    result = sample(with_gradient(one_rough, 20), replace(SETTINGS, effective_samples=400), 1)
    assert result.stopped_after is None and abs(result.log_z) < 4 * result.log_z_err
    fifths = np.histogram(result.samples[:, 0], 5, (0, 1), weights=result.weights)[0]
    np.testing.assert_allclose(fifths, 0.2, atol=0.06)


def test_two_separate_peaks_in_30_dimensions():
    result = sample(with_gradient(two_peaks, 30), SETTINGS, 1)
    assert result.log_z_err < 0.05 and abs(result.log_z) < 4 * result.log_z_err
    assert result.weights[result.samples[:, 0] > 0.5].sum() == pytest.approx(0.7, abs=0.06)


def test_stated_error_matches_the_scatter_between_seeds():
    results = [sample(Target(like_null_data, 4), SETTINGS, seed) for seed in range(12)]
    pulls = [result.log_z / result.log_z_err for result in results]
    assert 0.5 < np.sqrt(np.mean(np.square(pulls))) < 1.7


def test_importance_is_another_name_for_the_default():
    one, other = (
        sample(Target(narrow, 8), replace(SETTINGS, engine=name), 1)
        for name in ("importance", "hamiltonian")
    )
    assert one.log_z == other.log_z


@pytest.mark.parametrize("engine", ["hamiltonian", "nautilus"])
def test_run_stops_at_its_bound_and_says_what_it_is_doing(engine, monkeypatch, caplog):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    settings = replace(SETTINGS, engine=engine, max_calls=2000, live_points=100)
    with caplog.at_level(logging.INFO, "dawnsift.progress"):
        result = sample(with_gradient(curved_ridge, 12), settings, 1)
    assert 2000 <= result.stopped_after < 6000 and np.isfinite(result.log_z)
    assert "calls" in caplog.text


@pytest.mark.parametrize("steepness", [1e3, 1e9, 1e20])
@pytest.mark.parametrize("calls", [1, 400, 1500])
def test_run_that_is_stopped_far_from_the_peak_still_gives_a_result(steepness, calls):
    def steep(unit):
        log_like, gradient = curved_ridge(unit)
        return steepness * log_like, steepness * gradient

    result = sample(with_gradient(steep, 20), replace(SETTINGS, max_calls=calls), 1)
    assert result.stopped_after and np.isfinite([result.log_z, *result.best]).all()
    assert result.draw(3, np.random.default_rng(0)).shape == (3, 20)


def test_likelihood_that_rejects_everything_is_named():
    with pytest.raises(InputError, match="rejects all 300 points"):
        sample(Target(lambda unit: np.full(len(unit), -np.inf), 3), SETTINGS, 1)


def test_approximation_weighs_its_draws_to_the_evidence():
    _, approximation = hamiltonian_sample(Target(like_null_data, 4), np.random.default_rng(1), 400)
    unit, log_weights = approximation.draw(20_000, np.random.default_rng(2))
    assert np.mean(np.exp(like_null_data(unit) + log_weights)) == pytest.approx(1, abs=0.04)


def test_coordinates_are_inverted_and_their_slopes_are_right():
    own = Coordinates.suited_to(np.array([0.001, 0.05, 0.3, 0.1]), np.array([0, 0, 0, 1], bool))
    unit = np.array([1e-9, 1e-3, 0.3, 0.5, 0.9, 1 - 1e-6])[:, None] * np.ones(4)
    x, step = own.from_unit(unit), 1e-4 * own.softness
    np.testing.assert_allclose(own.to_unit(x), unit, rtol=1e-9)
    np.testing.assert_allclose(x[:, 3], ndtri(unit[:, 3]))
    for function, slope in (
        (own.to_unit, np.exp(own.log_slopes(x))),
        (own.log_slopes, own.prior_gradient(x)),
    ):
        numerical = (function(x + step) - function(x - step)) / (2 * step)
        np.testing.assert_allclose(numerical, slope, rtol=1e-5, atol=1e-7)


def test_power_law_ridge_gets_the_probit_and_a_straight_one_does_not():
    along, across = np.random.default_rng(0).normal(size=(2, 2, 2000))
    power_law = [np.exp(along[0] / 2 - 3), 0.5 + 0.05 * along[0] + 0.001 * across[0]]
    straight = [0.2 + 0.04 * along[1], 0.5 + 0.05 * along[1] + 0.001 * across[1]]
    unit = np.transpose([*power_law, *straight])
    start = Coordinates.suited_to(unit.std(axis=0), np.zeros(4, bool))
    assert list(start.straightest(unit, np.ones((1, 2000))).probit[[0, 2]]) == [True, False]


def test_anesthetic_reads_the_chain(tmp_path):
    result = sample(Target(two_modes, 2), SETTINGS, 2)
    write_fit(tmp_path / "fit.json", result, FitRecord.of(result, ["a.x", "a.y"]))
    assert read_chains(str(tmp_path / "chain"))["a.x"].mean() == pytest.approx(0.6, abs=0.02)
    again = read_fit(tmp_path / "fit.json")
    np.testing.assert_allclose(again.samples, result.samples)
    assert again.effective_samples == result.effective_samples


def test_priors():
    unit = np.array([0.0, 0.5, 1.0])
    anchored = Prior.parse(["log10_uniform", "noise - 4", 0], "p", -2.0)
    np.testing.assert_allclose(anchored.value(anchored.from_unit(unit)), [1e-6, 1e-3, 1])
    assert Prior.parse(["normal", 1, 2], "p", 0).from_unit(norm.cdf(1)) == pytest.approx(3)
    logarithmic = Prior.parse(["log10_normal", 1, 2], "p", 0)
    assert logarithmic.value(logarithmic.from_unit(norm.cdf(1))) == pytest.approx(1000)
    assert Prior.parse("1e-3", "p", 0) == Prior("fixed", 1e-3, 0)
