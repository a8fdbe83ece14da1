"""What a fitted model predicts: its components, and the 21-cm power with its credible bands."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import linalg
from scipy.linalg.blas import dtrsm
from scipy.linalg.lapack import dpstrf
from scipy.special import ndtr

from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.model import Model
from dawnsift.gpr.specification import SIGNAL
from dawnsift.sampling.result import Result
from dawnsift.units import Array

BANDS = {"68": 1, "95": 2, "997": 3}  # each band's name, and its reach in standard deviations
COMPONENT_POINTS = 20


def _differences(values: Array) -> Array:
    """Of each channel, along the first axis, from the last one. They are blind to the mean."""
    return values[:-1] - values[-1]


def _difference_root(total: Array) -> Array:
    """The lower Cholesky factor of the covariance of those differences."""
    return linalg.cholesky(_differences(_differences(total).T), True, True, check_finite=False)


def whitening(total: Array) -> Array:
    """W [channel - 1, channel], blind to the mean over frequency, for which W total W^T = 1."""
    return np.asarray(dtrsm(1, _difference_root(total), _differences(np.eye(len(total))), lower=1))


def _root(covariance: Array) -> Array:
    """R for which R R^T is a covariance that may be singular, or by rounding not quite positive."""
    packed, pivots, rank, _ = dpstrf(covariance, lower=1)
    return np.tril(packed)[np.argsort(pivots), :rank]


def _normals(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """In single precision, for an even last axis. Box and Muller's way is thrice as fast as NumPy's."""
    uniform = rng.random((2, math.prod(shape) // 2), np.float32)
    radius, angle = np.sqrt(-2 * np.log(1 - uniform[0])), 2 * np.pi * uniform[1]
    return np.concatenate([radius * np.cos(angle), radius * np.sin(angle)]).reshape(shape)


def _bin_power(
    total: Array,
    own: Array,
    number: int,
    data: BinnedData,
    estimator: Estimator,
    count: int,
    rng: np.random.Generator,
) -> Array:
    """One bin's part of Delta^2 [draw, shell], for draws of the signal: its mean would lose power.

    `total` is the data's covariance [channel, channel], and `own` the signal's [lag].
    """
    basis, root = estimator.basis, _difference_root(total)
    cross = own.take(data.band_lag_index) @ basis.T
    gain = dtrsm(1, root, _differences(cross[data.channels]).T, side=1, lower=1, trans_a=1)
    mean = dtrsm(1, root, gain, side=1, lower=1) @ _differences(data.columns[number])
    spread = _root(basis @ cross - gain @ gain.T).astype(np.float32)
    draws = spread @ _normals((count, spread.shape[1], mean.shape[1]), rng)
    draws += mean.astype(np.float32)
    return np.square(draws, out=draws).reshape(count, -1) @ estimator.column_weights[number]


def point_draws(
    model: Model, point: Array, estimator: Estimator, count: int, rng: np.random.Generator
) -> Array:
    """Delta^2 [draw, shell] at one point of the model's parameters."""
    (own,), _ = model.covariance(point[None], [SIGNAL])
    parts = [
        _bin_power(total, own[:, b], b, model.data, estimator, count, rng)
        for b, total in enumerate(model.matrices(point))
    ]
    return np.sum(parts, axis=0, dtype=float) * model.data.scale_k**2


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
    return np.concatenate([point_draws(model, each, estimator, counts[1], rng) for each in points])


def bands(draws: Array, suffix: str = "") -> dict[str, Array]:
    shares = {
        f"{side}_{name}{suffix}": ndtr(sign * reach)
        for name, reach in BANDS.items()
        for side, sign in (("lower", -1), ("upper", 1))
    }
    return dict(zip(shares, np.quantile(np.sort(draws, 0), [*shares.values()], 0), strict=True))


def with_sample_variance(
    draws: Array, estimator: Estimator, repeats: int, rng: np.random.Generator
) -> Array:
    """Draws of the universe's mean power, from those of the power in the observed field."""
    independent = estimator.shells.modes / estimator.correlation
    repeated = np.repeat(draws, repeats, axis=0)
    return np.asarray(repeated * independent / rng.gamma(independent, size=repeated.shape))


def recover_spectrum(
    model: Model,
    fitted: Result,
    estimator: Estimator,
    counts: Sequence[int],
    rng: np.random.Generator,
) -> dict[str, Array]:
    """The predictive Delta^2 in mK^2, from `counts` as in the setting `spectrum.draws`.

    Plain bands concern the power in the observed field. Those ending in `_paper` add sample
    variance as Liu et al. do, with every mode independent. The upper limit and
    `covariance_mk4` add the larger sample variance that the frequency taper and the beam leave.
    """
    points, fields, repeats = counts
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
