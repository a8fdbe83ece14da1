import numpy as np
import pytest
import torch
from scipy import stats

from dawnsift.denoise import diffusion, training
from dawnsift.denoise.basis import Basis
from dawnsift.denoise.examples import Examples
from dawnsift.denoise.score import ScoreDenoiser, train_score
from dawnsift.denoise.sde import marginal
from dawnsift.denoise.spectra import Spectra
from dawnsift.denoise.spline_network import SplineDenoiser
from dawnsift.denoise.spline_training import train_spline
from dawnsift.settings.denoiser import ScoreSettings, SplineSettings
from dawnsift.spectra.cylindrical import CylindricalGrid


def test_solver_recovers_a_mixture_whose_score_is_known():
    shares, means, widths = (
        torch.tensor(x).double() for x in ([0.3, 0.7], [-2.0, 1.0], [0.2, 0.5])
    )

    def noise(x, t):
        kept, spread = marginal(t[:, None], torch)
        variance, offset = (kept * widths) ** 2 + spread**2, x - kept * means
        owner = torch.softmax(shares.log() - variance.log() / 2 - offset**2 / (2 * variance), dim=1)
        return spread * (owner * offset / variance).sum(dim=1, keepdim=True)

    levels = np.linspace(0.005, 0.995, 100)
    drawn = diffusion.solve(noise, torch.tensor(stats.norm.ppf(levels))[:, None], 40).numpy()
    reached = stats.norm.cdf(drawn, means.numpy(), widths.numpy()) @ shares.numpy()
    np.testing.assert_allclose(reached, levels, atol=0.01)


@pytest.fixture(scope="module")
def examples():
    """Power laws, whose bins scatter as a Gaussian field's do."""
    rng, grid = np.random.default_rng(1), CylindricalGrid.logarithmic(100, 24, (8, 6))
    k = np.hypot(grid.mean_k[0][:, None], grid.mean_k[1])
    means = 10 * k ** rng.uniform(0.5, 1.5, (30, 1, 1))
    index, count = np.repeat(np.arange(30), 10), np.maximum(grid.modes / 2, 1)
    rows = means[index] * rng.gamma(count, size=(300, *grid.shape)) / count
    return Examples([Spectra(grid, means, 200, rows, index, *np.zeros((4, 300)))])


def error(denoiser, batch):
    return np.mean(np.abs(np.log(denoiser(batch.basis, batch.realisation)[0] / batch.mean)))


def test_trained_score_model_beats_the_smoother_that_it_starts_from(examples):
    settings = ScoreSettings(channels=8, levels=1, steps=500, learning_rate=0.005, solver_steps=8)
    denoiser = ScoreDenoiser(train_score(examples, settings, 1), settings, [[8, 6]])
    batch = examples.on_own_grid(200, np.random.default_rng(2))
    assert error(denoiser, batch) < 0.95 * error(lambda basis, x: [Basis.smooth(basis, x)], batch)


def test_interrupted_training_resumes_to_the_same_weights(examples, tmp_path, monkeypatch):
    settings = SplineSettings(width=16, rounds=1, steps=12, batch_size=8)
    whole, draw, calls = train_spline(examples, settings, 1), examples.on_any_grid, []

    def failing(*arguments):
        calls.append(1)
        if len(calls) == 7:
            raise KeyboardInterrupt
        return draw(*arguments)

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(examples, "on_any_grid", failing)
    with pytest.raises(KeyboardInterrupt):
        train_spline(examples, settings, 1, tmp_path / "checkpoint")
    resumed = train_spline(examples, settings, 1, tmp_path / "checkpoint")
    assert len(calls) < 7 + 12
    np.testing.assert_equal(resumed, whole)
    assert error(SplineDenoiser(resumed), examples.on_own_grid(50, np.random.default_rng(3))) < 0.2
