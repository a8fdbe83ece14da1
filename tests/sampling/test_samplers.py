import numpy as np
import pytest
from anesthetic import read_chains
from scipy.special import logsumexp
from scipy.stats import multivariate_normal, norm

from dawnsift.formats.chains import read_fit, write_fit
from dawnsift.sampling import importance, mixture
from dawnsift.sampling.annealing import walk
from dawnsift.sampling.engines import sample
from dawnsift.sampling.importance import importance_sample
from dawnsift.sampling.priors import Prior
from dawnsift.sampling.weights import NotConverged

SETTINGS = {"engine": "importance", "live_points": 300, "effective_samples": 1000}


def narrow(unit):
    covariance = 1e-6 * (0.1 * np.eye(8) + 0.9)
    return multivariate_normal(np.full(8, 0.3), covariance).logpdf(unit)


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


@pytest.mark.parametrize(
    ("engine", "likelihood", "size"),
    [
        ("importance", narrow, 8),
        ("importance", two_modes, 4),
        ("importance", like_null_data, 4),
        ("importance", half_rejected, 2),
        ("nautilus", two_modes, 2),
        ("nautilus", like_null_data, 4),
    ],
)
def test_recovers_an_evidence_of_one(engine, likelihood, size):
    result = sample(likelihood, size, SETTINGS | {"engine": engine}, 1)
    assert result.sampler == engine
    assert result.log_z_err < 0.05
    assert abs(result.log_z) < 4 * result.log_z_err


def test_stated_error_matches_the_scatter_between_seeds():
    results = [sample(like_null_data, 4, SETTINGS, seed) for seed in range(12)]
    pulls = [result.log_z / result.log_z_err for result in results]
    assert 0.5 < np.sqrt(np.mean(np.square(pulls))) < 1.7


def test_hands_over_when_the_weights_are_uneven(monkeypatch):
    monkeypatch.setattr(mixture, "POINTS_PER_DIMENSION", 1e9)  # one ellipse cannot cover a ring
    monkeypatch.setattr(importance, "DRAWS", 100)

    def ring(unit):
        radius = np.hypot(*(unit - 0.5).T)
        return norm(0.3, 0.01).logpdf(radius) - np.log(2 * np.pi * 0.3)

    with pytest.raises(NotConverged, match="effective samples"):
        importance_sample(ring, 2, np.random.default_rng(1))
    result = sample(ring, 2, SETTINGS | {"live_points": 150}, 1)
    assert result.sampler == "nautilus"
    assert abs(result.log_z) < 4 * result.log_z_err


def test_walk_gives_the_posterior():
    samples = walk(narrow, 8, 400, np.random.default_rng(1)).samples
    np.testing.assert_allclose(samples.mean(axis=0), 0.3, atol=3e-4)
    np.testing.assert_allclose(samples.std(axis=0), 1e-3, rtol=0.2)


def test_anesthetic_reads_the_chain(tmp_path):
    result = sample(two_modes, 2, SETTINGS, 2)
    write_fit(tmp_path / "fit.json", result, ["a.x", "a.y"])
    assert read_chains(str(tmp_path / "chain"))["a.x"].mean() == pytest.approx(0.6, abs=0.02)
    np.testing.assert_allclose(read_fit(tmp_path / "fit.json").samples, result.samples)


def test_priors():
    unit = np.array([0.0, 0.5, 1.0])
    anchored = Prior.parse(["log10_uniform", "noise - 4", 0], "p", -2.0)
    np.testing.assert_allclose(anchored.value(anchored.from_unit(unit)), [1e-6, 1e-3, 1])
    assert Prior.parse(["normal", 1, 2], "p", 0).from_unit(norm.cdf(1)) == pytest.approx(3)
    assert Prior.parse("1e-3", "p", 0) == Prior("fixed", 1e-3, 0)
