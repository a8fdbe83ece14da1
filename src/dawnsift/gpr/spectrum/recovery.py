"""The 21-cm power that a fitted model predicts, with its credible intervals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dtrsm
from scipy.linalg.lapack import dpstrf
from scipy.special import ndtr

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.model import Model
from dawnsift.gpr.results import RecoveredSpectrum
from dawnsift.gpr.solvers.mean import differences, undifferenced
from dawnsift.gpr.solvers.process import GroupProcess
from dawnsift.gpr.specification import SIGNAL

INTERVALS = {
    "68": 1,
    "95": 2,
    "997": 3,
}  # each credible interval's name, and its reach in standard deviations


def _root(covariance: Array) -> Array:
    """R for which R R^T is a covariance that may be singular, or by rounding not quite positive."""
    packed, pivots, rank, _ = dpstrf(covariance, lower=1)
    return np.tril(packed)[np.argsort(pivots), :rank]


def _normals(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Standard normals in single precision, for an even last axis.

    The Box-Muller method is three times as fast as NumPy's.
    """
    uniform = rng.random((2, math.prod(shape) // 2), np.float32)
    radius, angle = np.sqrt(-2 * np.log(1 - uniform[0])), 2 * np.pi * uniform[1]
    return np.concatenate([radius * np.cos(angle), radius * np.sin(angle)]).reshape(shape)


def _group_power(
    process: GroupProcess,
    signal: Array,
    weights: Array,
    estimator: Estimator,
    count: int,
    rng: np.random.Generator,
) -> Array:
    """One group's part of Delta^2 [row, shell]. `signal` is the signal's covariance [lag].

    The first three rows are the power of the signal's conditional mean, the part of that which is
    expected from the noise, and the power that the mean lacks. The others are `count` draws.
    `weights` are the group's `column_weights`.
    """
    axes, basis, root = estimator.data.axes, estimator.basis, process.root
    cross = signal.take(axes.band_lag_index) @ basis.T
    held = axes.channels[process.group.channels]
    gain = dtrsm(1, root, differences(cross[held]).T, side=1, lower=1, trans_a=1)
    wiener_filter = undifferenced(dtrsm(1, root, gain, side=1, lower=1).T).T
    mean = (wiener_filter @ (process.mean - process.mean[-1])).astype(np.float32)
    spread = _root(basis @ cross - gain @ gain.T).astype(np.float32)
    draws = spread @ _normals((count, spread.shape[1], mean.shape[1]), rng)
    draws += mean
    rows = np.empty((3, *mean.shape), np.float32)
    rows[0] = mean**2
    rows[1] = np.vecdot(wiener_filter @ process.mean_error, wiener_filter)[:, None]
    rows[2] = np.vecdot(spread, spread)[:, None]
    parts = rows, np.square(draws, out=draws)
    return np.concatenate([each.reshape(len(each), -1) @ weights for each in parts])


class _Prediction(NamedTuple):
    """What one point of a model's parameters says of the power in the observed field, in mK^2."""

    expected: Array  # [shell]
    draws: Array  # [draw, shell]
    sky_share: Array  # [shell]: how much of the data that it rests on is sky, and not noise


def _predict(
    model: Model, point: Array, estimator: Estimator, count: int, rng: np.random.Generator
) -> _Prediction:
    (signal,) = model.covariances(point[None], [SIGNAL]).coherent
    parts = [
        _group_power(process, signal[:, process.group.bin], weights, estimator, count, rng)
        for process, weights in zip(model.processes(point), estimator.column_weights, strict=True)
    ]
    power = np.sum(parts, axis=0, dtype=float) * model.data.scale_k**2
    known, noise, unknown, *draws = np.maximum(power, np.finfo(float).tiny)
    expected = known + unknown
    widening = np.sqrt(model.data.power_correlation(unknown / expected))
    return _Prediction(expected, expected * (draws / expected) ** widening, 1 - noise / known)


def point_draws(
    model: Model, point: Array, estimator: Estimator, count: int, rng: np.random.Generator
) -> Array:
    """Draw the signal's power in the observed field, at one point of a model's parameters.

    The cells are drawn independently, but the beam and any taper on the field correlate them. So
    the draws' scatter about their expectation is widened by the factor that those two give.

    Parameters
    ----------
    model : Model
    point : array [parameter]
        In the coordinates of `model.names`.
    estimator : Estimator
    count : int
        How many fields to draw from the signal's distribution, given the data.
    rng : Generator

    Returns
    -------
    array [draw, k bin]
        Delta^2 in mK^2.
    """
    return _predict(model, point, estimator, count, rng).draws


def _main_changes(model: Model, fitted: Result, estimator: Estimator) -> Array:
    """Each sample's place along the two directions in which the signal's spectrum varies most."""
    batches = np.array_split(fitted.samples, len(fitted.samples) // 256 + 1)
    power = np.concatenate(
        [estimator.expected(model.covariances(b, [SIGNAL]).coherent) for b in batches]
    )
    ranks = power.argsort(axis=0).argsort(axis=0) - (len(power) - 1) / 2
    return np.resize(np.linalg.svd(ranks, full_matrices=False)[0].T[:2], (2, len(power)))


def power_draws(
    model: Model,
    fitted: Result,
    estimator: Estimator,
    counts: tuple[int, int],
    rng: np.random.Generator,
) -> Array:
    """Draw the signal's power in the observed field from its posterior.

    The likelihood allows for a taper, but takes the sky in each cell as independent, although the
    beam correlates it. So where a k bin's estimate rests on sky and not on noise, the scatter
    between the points is widened by the factor that the beam's shape gives.

    Parameters
    ----------
    model, fitted : Model, Result
        A model and its posterior.
    estimator : Estimator
    counts : pair of int
        The number of posterior points, and the number of fields that are drawn at each.
    rng : Generator

    Returns
    -------
    array [draw, k bin]
        Delta^2 in mK^2, with one draw for each field.
    """
    points = fitted.spread(counts[0], _main_changes(model, fitted, estimator), rng)
    predictions = [_predict(model, each, estimator, counts[1], rng) for each in points]
    expected, draws, sky_share = map(np.array, zip(*predictions, strict=True))
    correlation = model.data.power_correlation(np.median(sky_share, axis=0).clip(0))
    widening = np.sqrt(correlation / model.data.noise_correlation)
    shifts = (expected / np.median(expected, axis=0)) ** (widening - 1)
    return np.concatenate(draws * shifts[:, None])


def credible_interval(draws: Array, sigmas: float) -> Array:
    """The central credible interval [lower or upper, ...] of some `draws` [draw, ...].

    It holds as much probability as a normal distribution does within `sigmas` of its mean.
    """
    # By Weibull's rule, an interval holds a further draw as often as it says, however few there are.
    return np.quantile(draws, ndtr([-sigmas, sigmas]), 0, method="weibull")


def with_sample_variance(
    draws: Array, estimator: Estimator, repeats: int, rng: np.random.Generator
) -> Array:
    """Turn draws of the power in the observed field into draws of the universe's mean power.

    `draws` is Delta^2 [draw, k bin]. The result has the same unit, and `repeats` rows for each.
    """
    independent = estimator.shells.modes / estimator.correlation
    repeated = np.repeat(draws, repeats, axis=0)
    return np.asarray(repeated * independent / rng.gamma(independent, size=repeated.shape))


def recover_spectrum(
    model: Model,
    fitted: Result,
    estimator: Estimator,
    counts: Sequence[int],
    rng: np.random.Generator,
) -> RecoveredSpectrum:
    """Summarise the posterior of the 21-cm Delta^2 by its median and its credible intervals.

    Parameters
    ----------
    model, fitted : Model, Result
        A model and its posterior.
    estimator : Estimator
        It sets the k bins and the frequency taper.
    counts : three ints
        The numbers of posterior points, of fields for each point, and of draws of sample variance
        for each field, as in the setting `spectrum.draws`.
    rng : Generator

    Returns
    -------
    RecoveredSpectrum
        Delta^2 [k bin] in mK^2, with its intervals and its covariance between bins.
    """
    points, fields, repeats = counts
    draws = power_draws(model, fitted, estimator, (points, fields), rng)
    repeated = np.repeat(draws, repeats, axis=0)
    paper = repeated * (1 + rng.standard_normal(repeated.shape) / np.sqrt(estimator.shells.modes))
    ensemble = with_sample_variance(draws, estimator, repeats, rng)
    intervals = {
        f"{side}_{name}{suffix}": end
        for suffix, each in (("", draws), ("_paper", paper))
        for name, sigmas in INTERVALS.items()
        for side, end in zip(("lower", "upper"), credible_interval(each, sigmas), strict=True)
    }
    return RecoveredSpectrum(
        k_h_mpc=estimator.shells.k,
        delta2_mk2=np.median(draws, axis=0),
        **intervals,
        model_limit_95=np.quantile(ensemble, 0.95, axis=0),
        field_covariance_mk4=np.atleast_2d(np.cov(draws.T)),
        covariance_mk4=np.atleast_2d(np.cov(ensemble.T)),
    )
