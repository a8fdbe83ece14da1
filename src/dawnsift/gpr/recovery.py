"""The 21-cm power spectrum that a fitted model predicts, and its credible bands."""

import numpy as np
from scipy import linalg
from scipy.special import ndtr

from dawnsift.cube import VisibilityCube
from dawnsift.gpr.model import Model
from dawnsift.gpr.specification import SIGNAL
from dawnsift.sampling.result import Result
from dawnsift.spectra.power import DelayTransform, inverse_variance, spherical_bins
from dawnsift.units import Array, Settings

BANDS = {"68": 1, "95": 2, "997": 3}  # each band's name, and its reach in standard deviations


def conditional(
    total: Array, component: Array, columns: Array, basis: Array
) -> tuple[Array, Array]:
    """Mean and covariance of `basis @ component`, given the columns less their frequency mean."""
    differences = np.c_[np.eye(len(total) - 1), -np.ones(len(total) - 1)]
    root = linalg.cholesky(differences @ total @ differences.T, lower=True)
    whiten = linalg.solve_triangular(root, differences, lower=True)
    gain = basis @ component @ whiten.T
    return gain @ whiten @ columns, basis @ component @ basis.T - gain @ gain.T


def _signal_spectra(
    model: Model, point: Array, basis: Array, weights: Array, count: int, rng: np.random.Generator
) -> Array:
    """Delta^2 [draw, shell] of draws of the signal: its mean alone would lose power."""
    data = model.data
    (total,), (noise_scale,) = model.covariance(point[None])
    (signal,), _ = model.covariance(point[None], only=SIGNAL)
    spectra = np.zeros((count, len(weights)))
    for b, (columns, cells) in enumerate(zip(data.columns, data.cells, strict=True)):
        full = total[data.lag_index, b] + np.diag(noise_scale * data.noise[:, b])
        mean, covariance = conditional(full, signal[data.lag_index, b], columns, basis)
        variance, axes = np.linalg.eigh(covariance)
        white = rng.standard_normal((count, *mean.shape))
        draws = mean + axes * np.sqrt(np.maximum(variance, 0)) @ white
        # Rows are (delay, cosine or sine), and columns (real or imaginary, cell).
        power = np.sum(draws.reshape(count, -1, 4, len(cells)) ** 2, axis=2)
        spectra += np.tensordot(power, weights[..., cells], axes=([1, 2], [1, 2]))
    return spectra * data.scale_k**2


def _bands(draws: Array, suffix: str = "") -> dict[str, Array]:
    return {
        f"{side}_{name}{suffix}": np.quantile(draws, ndtr(sign * reach), axis=0)
        for name, reach in BANDS.items()
        for side, sign in (("lower", -1), ("upper", 1))
    }


def recover_spectrum(
    model: Model, fitted: Result, cube: VisibilityCube, settings: Settings, rng: np.random.Generator
) -> dict[str, Array]:
    """The predictive Delta^2 in mK^2, with the `spectrum` settings.

    Plain bands concern the power in the observed field. Those ending in `_paper` add sample
    variance as Liu et al. do, with every mode independent. The upper limit and the covariance
    add the larger sample variance that the frequency taper and the beam leave.
    """
    transform = DelayTransform(cube, settings["taper"])
    shells = spherical_bins(transform, np.array(settings["k_edges_h_mpc"]), inverse_variance(cube))
    used = shells.weights.any(axis=(0, 2))
    basis, weights = transform.basis[used].reshape(-1, len(cube.freq_hz)), shells.weights[:, used]
    points, fields, repeats = settings["draws"]
    draws = np.concatenate(
        [_signal_spectra(model, p, basis, weights, fields, rng) for p in fitted.draw(points, rng)]
    )
    repeated = np.repeat(draws, repeats, axis=0)
    paper = repeated * (1 + rng.standard_normal(repeated.shape) / np.sqrt(shells.modes))
    independent = shells.modes / transform.correlation
    ensemble = repeated * independent / rng.gamma(independent, size=repeated.shape)
    return {
        "k_h_mpc": shells.k,
        "delta2_mk2": np.median(draws, axis=0),
        **_bands(draws),
        **_bands(paper, "_paper"),
        "upper_limit_95": np.quantile(ensemble, 0.95, axis=0),
        "covariance_mk4": np.atleast_2d(np.cov(ensemble.T)),
    }
