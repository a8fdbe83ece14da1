"""Fits of many realisations of signal and noise on one foreground, and what they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.gpr.checks.comparison import rms, z_scores
from dawnsift.gpr.checks.realisations import thermal_noise
from dawnsift.gpr.checks.validation_results import (
    ByPriorWidth,
    Coverage,
    CoverageByBin,
    NullDistribution,
    SignalTrials,
)
from dawnsift.gpr.checks.verdicts import DETECTION_NATS
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.kernels import VARIANCE
from dawnsift.gpr.model import Model
from dawnsift.gpr.specification import SIGNAL
from dawnsift.gpr.spectrum.recovery import credible_interval, power_draws
from dawnsift.gpr.warm_start import WarmStartFit

DRAWS = (120, 2)  # posterior points, and fields for each


def narrowed(model: Model, fitted: Result, widths: Sequence[float]) -> Array:
    """ln Z [width], had the prior of the signal's variance been narrower.

    Each of the `widths` is the central fraction of the prior's mass that is kept.
    """
    own = [each.component == SIGNAL and each.parameter == VARIANCE for each in model.free]
    reach = 2 * np.abs(model.to_unit(fitted.samples)[:, own] - 0.5).max(axis=1, initial=0)
    shares = np.array([fitted.weights[reach <= width].sum() for width in widths])
    shares = np.maximum(shares / fitted.weights.sum(), 1 / len(reach) / 100)  # none, but finite
    return np.asarray(fitted.log_z + np.log(shares) - sum(own) * np.log(widths))


@dataclass(frozen=True)
class Trials:
    """Fits of a model and its no-signal model to fixed foregrounds with fresh noise.

    `foregrounds` holds complex visibilities in kelvin.
    """

    model: WarmStartFit
    no_signal: WarmStartFit
    estimator: Estimator
    foregrounds: Array  # [channel, cell]

    def null(self, widths: Sequence[float], rng: np.random.Generator) -> Array:
        """Fit one realisation with no signal, and give the 21-cm component's gain in ln Z.

        There is one gain for each of the prior's `widths`: see `narrowed`.
        """
        data = self.foregrounds + thermal_noise(self.estimator.cube, rng)
        log_z = narrowed(*self.model.rough_refit(data, rng), widths)
        return np.asarray(log_z - self.no_signal.rough_refit(data, rng)[1].log_z)

    def with_signal(self, signal: Array, rng: np.random.Generator) -> SignalTrials:
        """Fit one realisation, which holds this `signal` [channel, cell] in kelvin."""
        estimator = self.estimator
        noisy = signal + thermal_noise(estimator.cube, rng)
        model, fitted = self.model.refit(self.foregrounds + noisy, rng)
        draws = power_draws(model, fitted, estimator, DRAWS, rng)[:, None]
        no_signal = self.no_signal.rough_refit(self.foregrounds + noisy, rng)[1]
        (lower_68, upper_68), (lower_95, upper_95) = (credible_interval(draws, n) for n in (1, 2))
        return SignalTrials(
            delta_log_z_21=np.array([fitted.log_z - no_signal.log_z]),
            truth_mk2=estimator.delta2(signal)[None],
            ideal_mk2=estimator.delta2(noisy)[None] - estimator.noise,
            delta2_mk2=np.median(draws, axis=0),
            lower_68=lower_68,
            upper_68=upper_68,
            lower_95=lower_95,
            upper_95=upper_95,
        )


def coverage(trials: SignalTrials, judged: Array) -> Coverage:
    """Count how often the credible intervals hold the true signal.

    This is done in each k bin, and pooled over those that the mask `judged` [k bin] selects.
    """
    truth, median = trials.truth_mk2, trials.delta2_mk2
    z = z_scores(median, trials.lower_68, trials.upper_68, truth)
    within_68 = (trials.lower_68 <= truth) & (truth <= trials.upper_68)
    within_95 = (trials.lower_95 <= truth) & (truth <= trials.upper_95)
    return Coverage(
        realisations=len(truth),
        rms_z=rms(z[:, judged]),
        coverage_68=within_68[:, judged].mean(),
        coverage_95=within_95[:, judged].mean(),
        rmse_mk2=rms((median - truth)[:, judged]),
        noise_limit_mk2=rms((trials.ideal_mk2 - truth)[:, judged]),
        detection_rate=float(np.mean(trials.delta_log_z_21 > DETECTION_NATS)),
        by_bin=CoverageByBin(
            rms_z=np.sqrt(np.mean(z**2, axis=0)),
            coverage_68=within_68.mean(axis=0),
            coverage_95=within_95.mean(axis=0),
            recovered_ratio=median.mean(axis=0) / truth.mean(axis=0),
        ),
    )


def null_distribution(gains: Array, widths: Sequence[float], of_data: float) -> NullDistribution:
    """Set the data's Delta ln Z_21 beside those of realisations with no signal.

    `gains` are [realisation, width of the prior], and the first of the `widths` is the model's own.
    """
    own, rates = gains[:, 0], np.mean(gains > DETECTION_NATS, axis=0)
    return NullDistribution(
        false_detection_rate=rates[0],
        null_delta_log_z_21=own,
        data_from_null_sigma=(of_data - own.mean()) / own.std(ddof=1),
        data_p_value=float(1 + np.sum(own >= of_data)) / (1 + len(own)),
        by_prior_width=ByPriorWidth(
            width=np.array(widths),
            false_detection_rate=rates,
            median_delta_log_z_21=np.median(gains, axis=0),
        ),
    )
