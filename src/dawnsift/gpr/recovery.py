"""What a fitted model predicts: its components, and the 21-cm power with its credible bands."""

import numpy as np
from scipy import linalg
from scipy.special import ndtr

from dawnsift.cube import VisibilityCube
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.model import Model
from dawnsift.gpr.specification import SIGNAL
from dawnsift.sampling.result import Result
from dawnsift.units import Array, Settings

BANDS = {"68": 1, "95": 2, "997": 3}  # each band's name, and its reach in standard deviations
COMPONENT_POINTS = 20


def whitening(total: Array) -> Array:
    """W [channel - 1, channel], blind to the mean over frequency, for which W total W^T = 1."""
    differences = np.c_[np.eye(len(total) - 1), -np.ones(len(total) - 1)]
    rows = total[:-1] - total[-1]
    root = linalg.cholesky(rows[:, :-1] - rows[:, -1:], lower=True, check_finite=False)
    return np.asarray(linalg.solve_triangular(root, differences, lower=True, check_finite=False))


def _power_draws(
    model: Model,
    point: Array,
    estimator: Estimator,
    count: int,
    rng: np.random.Generator,
) -> Array:
    """Delta^2 [draw, shell] of draws of the signal: its mean alone would lose power."""
    data, basis = model.data, estimator.basis
    (own,), _ = model.covariance(point[None], [SIGNAL])
    spectra = np.zeros((count, len(estimator.weights)))
    for b, total in enumerate(model.matrices(point)):
        whiten, cross = whitening(total), basis @ own[:, b].take(data.band_lag_index)
        gain = cross[:, data.channels] @ whiten.T
        mean, covariance = gain @ (whiten @ data.columns[b]), cross @ basis.T - gain @ gain.T
        variance, axes = np.linalg.eigh(covariance)
        white = rng.standard_normal((count, *mean.shape))
        draws = mean + axes * np.sqrt(np.maximum(variance, 0)) @ white
        # Rows are (delay, cosine or sine), and columns (real or imaginary, cell).
        power = np.sum(draws.reshape(count, -1, 4, len(data.cells[b])) ** 2, axis=2)
        spectra += np.tensordot(power, estimator.weights[..., data.cells[b]], ([1, 2], [1, 2]))
    return spectra * data.scale_k**2


def _main_changes(model: Model, fitted: Result, estimator: Estimator) -> Array:
    """Where each sample lies along the two ways in which the signal kernel's spectrum varies most."""
    batches = np.array_split(fitted.samples, len(fitted.samples) // 256 + 1)
    power = np.concatenate([estimator.expected(model.covariance(b, [SIGNAL])[0]) for b in batches])
    ranks = power.argsort(axis=0).argsort(axis=0) - (len(power) - 1) / 2
    return np.resize(np.linalg.svd(ranks, full_matrices=False)[0].T[:2], (2, len(power)))


def power_draws(
    model: Model,
    fitted: Result,
    estimator: Estimator,
    counts: tuple[int, int],
    rng: np.random.Generator,
) -> Array:
    """Delta^2 [draw, shell] in the observed field, for `counts` posterior points and fields of each."""
    points = fitted.spread(counts[0], _main_changes(model, fitted, estimator), rng)
    return np.concatenate([_power_draws(model, each, estimator, counts[1], rng) for each in points])


def bands(draws: Array, suffix: str = "") -> dict[str, Array]:
    return {
        f"{side}_{name}{suffix}": np.quantile(draws, ndtr(sign * reach), axis=0)
        for name, reach in BANDS.items()
        for side, sign in (("lower", -1), ("upper", 1))
    }


def with_sample_variance(
    draws: Array, estimator: Estimator, repeats: int, rng: np.random.Generator
) -> Array:
    """Draws of the universe's mean power, from those of the power in the observed field."""
    independent = estimator.shells.modes / estimator.correlation
    repeated = np.repeat(draws, repeats, axis=0)
    return np.asarray(repeated * independent / rng.gamma(independent, size=repeated.shape))


def recover_spectrum(
    model: Model, fitted: Result, cube: VisibilityCube, settings: Settings, rng: np.random.Generator
) -> dict[str, Array]:
    """The predictive Delta^2 in mK^2, with the `spectrum` settings.

    Plain bands concern the power in the observed field. Those ending in `_paper` add sample
    variance as Liu et al. do, with every mode independent. The upper limit and
    `covariance_mk4` add the larger sample variance that the frequency taper and the beam leave.
    """
    estimator, (points, fields, repeats) = (
        Estimator.of(cube, model.data, settings),
        settings["draws"],
    )
    draws = power_draws(model, fitted, estimator, (points, fields), rng)
    repeated = np.repeat(draws, repeats, axis=0)
    paper = repeated * (1 + rng.standard_normal(repeated.shape) / np.sqrt(estimator.shells.modes))
    ensemble = with_sample_variance(draws, estimator, repeats, rng)
    return {
        "k_h_mpc": estimator.shells.k,
        "delta2_mk2": np.median(draws, axis=0),
        **bands(draws),
        **bands(paper, "_paper"),
        "upper_limit_95": np.quantile(ensemble, 0.95, axis=0),
        "field_covariance_mk4": np.atleast_2d(np.cov(draws.T)),
        "covariance_mk4": np.atleast_2d(np.cov(ensemble.T)),
    }


def component_means(model: Model, fitted: Result, rng: np.random.Generator) -> dict[str, Array]:
    """Each sky component's posterior mean [channel, cell] in kelvin. The rest of the data is noise.

    A mean has less power than the component itself, so take spectra from `recover_spectrum`.
    """
    data, points = model.data, fitted.draw(COMPONENT_POINTS, rng)
    shape = len(data.freq_hz), 1 + max(cells.max() for cells in data.cells)
    means = {name: np.zeros(shape, complex) for name in model.sky}
    for point in points:
        own = {name: model.covariance(point[None], [name])[0][0] for name in model.sky}
        for b, total in enumerate(model.matrices(point)):
            real, imaginary = np.hsplit(np.linalg.solve(total, data.columns[b]), 2)
            for name, mean in means.items():
                mean[:, data.cells[b]] += own[name][data.lag_index, b] @ (real + 1j * imaginary)
    return {name: mean * data.scale_k / len(points) for name, mean in means.items()}
