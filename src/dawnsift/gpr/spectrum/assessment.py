"""A model's spectrum with all that is needed to defend it: windows, checks, and safe limits."""

import numpy as np

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.gpr.checks.comparison import CROSS_NIGHT, INJECTION, RIVAL
from dawnsift.gpr.checks.hidden_signal import strongest_rival
from dawnsift.gpr.checks.injection import RISING, Injector, corrected_for_loss, injected_spectrum
from dawnsift.gpr.checks.subtraction_loss import SubtractedInjection
from dawnsift.gpr.checks.verdicts import judged_bins
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fisher import NOISE_SIGMAS, noise_level
from dawnsift.gpr.model import Model
from dawnsift.gpr.spectrum.measured import Reach
from dawnsift.gpr.spectrum.recovery import recover_spectrum
from dawnsift.gpr.spectrum.shape_free import ShapeFreePower, thermal_limit
from dawnsift.gpr.warm_start import WarmStartFit
from dawnsift.settings.spectra import SpectrumSettings


def _sure_noise(model: Model, point: Array) -> float:
    """The share of the expected noise that is surely in one night's data.

    That is all but the stated error of its level. If the data clearly hold less still, the
    shortfall is counted twice, since its estimate takes some of the signal for noise.
    """
    level, stated = noise_level(model, point), 1 - model.data.noise_error
    too_little = level.factor < stated - NOISE_SIGMAS * level.error
    return max(2 * level.factor - stated if too_little else stated, 0)


def shape_free_limits(model: Model, point: Array, estimator: Estimator) -> dict[str, Array]:
    """`upper_limit_95` and `thermal_limit_95` in mK^2, and for several nights their shared power."""
    covariances = model.covariances(point[None])
    estimate = ShapeFreePower.of(model.data, covariances, estimator)
    limits = {"thermal_limit_95": thermal_limit(model.data, covariances, estimator)}
    if model.data.night_count == 1:
        noise = estimate.noise / covariances.noise_scale * _sure_noise(model, point)
        return limits | {"upper_limit_95": estimate.limit_on(estimate.power - noise)}
    shared = {"k_h_mpc": estimator.shells.k} | estimate.cross_night()
    limits |= {CROSS_NIGHT + key: value for key, value in shared.items()}
    return limits | {"upper_limit_95": estimate.limit_on(estimate.power)}


def _limits(
    reach: Reach, own: Array, injection: dict[str, Array], subtracted: SubtractedInjection | None
) -> dict[str, Array]:
    """The `shape_free_limits` and the model's `own`, raised by the signal that each has lost."""
    model, point, estimator = reach.model, reach.point, reach.estimator
    limits = shape_free_limits(model, point, estimator)
    if model.data.night_count == 1:
        limits["upper_limit_95"] = np.maximum(limits["upper_limit_95"], own)
    returned = np.where(injection["measured"], injection["recovered_ratio"], np.nan)
    limits["model_limit_95"] = corrected_for_loss(own, returned)
    if subtracted:
        limits["subtraction_ratio"] = kept = subtracted.kept_share(model, point, estimator)
        for key in ("upper_limit_95", "model_limit_95"):
            limits[key] = corrected_for_loss(limits[key], kept)
    return limits


def assess(
    model: Model,
    fitted: Result,
    cube: VisibilityCube,
    settings: SpectrumSettings,
    k_range: tuple[float, float],
    rng: np.random.Generator,
    subtracted: SubtractedInjection | None = None,
) -> dict[str, Array]:
    """The results of `recover_spectrum`, with limits, windows, one injection and the strongest rival.

    Parameters
    ----------
    model, fitted : Model, Result
        A model on the `cube`, and its posterior.
    cube : VisibilityCube
    settings : SpectrumSettings
    k_range : pair
        The lowest and highest k at which the model is judged, in h/Mpc.
    rng : Generator
    subtracted : SubtractedInjection, optional
        Where dawnsift did the subtraction itself, this shows how much signal was lost in it.
    """
    estimator, warm_start = Estimator.of(cube, model.data, settings), WarmStartFit(model, fitted)
    spectrum = recover_spectrum(model, fitted, estimator, settings.draws, rng)
    reach, delta2 = Reach.of(model, fitted, estimator), spectrum["delta2_mk2"]
    injector = Injector(warm_start, reach, delta2, k_range)
    level = injector.unit_level
    injection = injector.in_cube(injected_spectrum(RISING, level), rng)
    injection["level_mk2"] = np.array(level)
    judged = judged_bins(estimator.shells.k, k_range)
    rival = strongest_rival(warm_start, estimator, spectrum["upper_95"], judged, rng)
    return spectrum | {
        **_limits(reach, spectrum["model_limit_95"], injection, subtracted),
        "measured": reach.measured_of_model(delta2),
        "free_mk2": reach.response.band_powers,
        "free_error_mk2": reach.response.band_power_errors,
        "window": reach.response.window,
        **{INJECTION + key: value for key, value in injection.items()},
        **{RIVAL + key: value for key, value in rival.items()},
    }
