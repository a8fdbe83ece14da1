"""Fits of many realisations of signal and noise on one foreground, and what they add up to."""

from dataclasses import dataclass

import numpy as np

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.formats.records import Record
from dawnsift.gpr.checks.comparison import rms, z_scores
from dawnsift.gpr.checks.realisations import thermal_noise
from dawnsift.gpr.checks.verdicts import DETECTION_NATS
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.kernels import VARIANCE
from dawnsift.gpr.model import Model
from dawnsift.gpr.specification import SIGNAL
from dawnsift.gpr.spectrum.recovery import bands, power_draws
from dawnsift.gpr.warm_start import WarmStartFit

DRAWS = (120, 2)  # posterior points, and fields for each


def narrowed(model: Model, fitted: Result, widths: list[float]) -> Array:
    """ln Z had the prior of the signal's variance kept only these middle shares of its mass."""
    own = [each.component == SIGNAL and each.parameter == VARIANCE for each in model.free]
    reach = 2 * np.abs(model.to_unit(fitted.samples)[:, own] - 0.5).max(axis=1, initial=0)
    shares = np.array([fitted.weights[reach <= width].sum() for width in widths])
    shares = np.maximum(shares / fitted.weights.sum(), 1 / len(reach) / 100)  # none, but finite
    return np.asarray(fitted.log_z + np.log(shares) - sum(own) * np.log(widths))


@dataclass(frozen=True)
class Trials:
    """A model and its no-signal model, on one data set's foregrounds with fresh noise."""

    model: WarmStartFit
    no_signal: WarmStartFit
    estimator: Estimator
    foregrounds: Array  # [channel, cell]

    def null(self, widths: list[float], rng: np.random.Generator) -> dict[str, Array]:
        data = self.foregrounds + thermal_noise(self.estimator.cube, rng)
        log_z = narrowed(*self.model.rough_refit(data, rng), widths)
        return {"null_delta_log_z_21": log_z - self.no_signal.rough_refit(data, rng)[1].log_z}

    def with_signal(self, signal: Array, rng: np.random.Generator) -> dict[str, Array]:
        """Add a `signal` [channel, cell] in kelvin, and find its spectrum in mK^2.

        `ideal_mk2` is what the estimator would give if there were no foregrounds at all.
        """
        estimator = self.estimator
        noisy = signal + thermal_noise(estimator.cube, rng)
        model, fitted = self.model.refit(self.foregrounds + noisy, rng)
        draws = power_draws(model, fitted, estimator, DRAWS, rng)
        no_signal = self.no_signal.rough_refit(self.foregrounds + noisy, rng)[1]
        return {
            "delta_log_z_21": np.array(fitted.log_z - no_signal.log_z),
            "truth_mk2": estimator.delta2(signal),
            "ideal_mk2": estimator.delta2(noisy) - estimator.noise,
            "delta2_mk2": np.median(draws, axis=0),
            **bands(draws),
        }


def coverage(trials: dict[str, Array], judged: Array) -> Record:
    """`trials` are [realisation, k bin]. Figures are pooled over the `judged` bins, and for each bin."""
    truth, median = trials["truth_mk2"], trials["delta2_mk2"]
    z = z_scores(median, trials["lower_68"], trials["upper_68"], truth)
    held = {
        f"coverage_{band}": (trials[f"lower_{band}"] <= truth) & (truth <= trials[f"upper_{band}"])
        for band in ("68", "95")
    }
    return {
        "realisations": len(truth),
        "rms_z": rms(z[:, judged]),
        **{key: each[:, judged].mean() for key, each in held.items()},
        "rmse_mk2": rms((median - truth)[:, judged]),
        "noise_limit_mk2": rms((trials["ideal_mk2"] - truth)[:, judged]),
        "detection_rate": np.mean(trials["delta_log_z_21"] > DETECTION_NATS),
        "by_bin": {
            "rms_z": np.sqrt(np.mean(z**2, axis=0)),
            **{key: each.mean(axis=0) for key, each in held.items()},
            "recovered_ratio": median.mean(axis=0) / truth.mean(axis=0),
        },
    }


def null_distribution(gains: Array, widths: list[float], of_data: float) -> Record:
    """`gains` are Delta ln Z_21 [null realisation, prior width], the first of which is the model's."""
    own, rates = gains[:, 0], np.mean(gains > DETECTION_NATS, axis=0)
    return {
        "false_detection_rate": rates[0],
        "null_delta_log_z_21": own,
        "data_from_null_sigma": (of_data - own.mean()) / own.std(ddof=1),
        "data_p_value": (1 + np.sum(own >= of_data)) / (1 + len(own)),
        "by_prior_width": {
            "width": widths,
            "false_detection_rate": rates,
            "median_delta_log_z_21": np.median(gains, axis=0),
        },
    }
