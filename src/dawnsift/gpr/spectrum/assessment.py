"""A model's spectrum with all that is needed to defend it: windows, checks, and safe limits."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.gpr.checks.hidden_signal import strongest_rival
from dawnsift.gpr.checks.injection import RISING, Injector, corrected_for_loss, injected_spectrum
from dawnsift.gpr.checks.subtraction_loss import SubtractedInjection
from dawnsift.gpr.checks.verdicts import judged_bins
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fisher import NOISE_SIGMAS, noise_level
from dawnsift.gpr.model import Model
from dawnsift.gpr.results import Assessment, CrossNight, Injection, ModelSpectrum, StandardInjection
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


class ShapeFreeLimits(NamedTuple):
    """Upper limits [k bin] in mK^2 that assume no signal shape, and any cross-night power."""

    upper_limit_95: Array
    thermal_limit_95: Array
    cross_night: CrossNight | None


def shape_free_limits(model: Model, point: Array, estimator: Estimator) -> ShapeFreeLimits:
    """Set 95% upper limits on Delta^2 that assume no shape for the signal.

    Parameters
    ----------
    model : Model
        It holds the data. Its covariance weights them, but no foreground is subtracted.
    point : array [parameter]
        Where that covariance is taken, which is usually the best fit.
    estimator : Estimator

    Returns
    -------
    ShapeFreeLimits
        The limit from the data and that from thermal noise alone, each [k bin] in mK^2. For several
        nights it also has the power that they share.
    """
    covariances = model.covariances(point[None])
    estimate = ShapeFreePower.of(model.data, covariances, estimator)
    thermal = thermal_limit(model.data, covariances, estimator)
    if model.data.night_count == 1:
        noise = estimate.noise / covariances.noise_scale * _sure_noise(model, point)
        return ShapeFreeLimits(estimate.limit_on(estimate.power - noise), thermal, None)
    shared = estimate.cross_night(estimator.shells.k)
    return ShapeFreeLimits(estimate.limit_on(estimate.power), thermal, shared)


def _raised_by_losses(
    spectrum: ModelSpectrum, injection: Injection, kept: Array | None
) -> ModelSpectrum:
    """Raise both limits by what the subtraction lost, and the model's own by what it misses."""
    returned = np.where(injection.measured, injection.recovered_ratio, np.nan)
    headline, own = spectrum.upper_limit_95, corrected_for_loss(spectrum.model_limit_95, returned)
    if kept is not None:
        headline, own = corrected_for_loss(headline, kept), corrected_for_loss(own, kept)
    return replace(spectrum, upper_limit_95=headline, model_limit_95=own, subtraction_ratio=kept)


def assess(
    model: Model,
    fitted: Result,
    cube: VisibilityCube,
    settings: SpectrumSettings,
    k_range: tuple[float, float],
    rng: np.random.Generator,
    subtracted: SubtractedInjection | None = None,
) -> Assessment:
    """Recover a model's 21-cm spectrum, set upper limits on it, and test both.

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

    Returns
    -------
    Assessment
        The results of `recover_spectrum`, with upper limits [k bin] in mK^2, window functions, one
        injection test, the strongest rival model and any cross-night power.
    """
    estimator, warm_start = Estimator.of(cube, model.data, settings), WarmStartFit(model, fitted)
    recovered = recover_spectrum(model, fitted, estimator, settings.draws, rng)
    reach = Reach.of(model, fitted, estimator)
    injector = Injector(warm_start, reach, recovered.delta2_mk2, k_range)
    level = injector.unit_level
    injection = injector.in_cube(injected_spectrum(RISING, level), rng)
    judged = judged_bins(estimator.shells.k, k_range)
    rival = strongest_rival(warm_start, estimator, recovered.upper_95, judged, rng)

    headline, thermal, cross_night = shape_free_limits(model, fitted.best, estimator)
    spectrum = ModelSpectrum(
        **vars(recovered),
        thermal_limit_95=thermal,
        upper_limit_95=headline if cross_night else np.maximum(headline, recovered.model_limit_95),
        measured=reach.measured_of_model(recovered.delta2_mk2),
        free_mk2=reach.response.band_powers,
        free_error_mk2=reach.response.band_power_errors,
        window=reach.response.window,
    )
    kept = subtracted.kept_share(model, fitted.best, estimator) if subtracted else None
    return Assessment(
        spectrum=_raised_by_losses(spectrum, injection, kept),
        injection=StandardInjection(**vars(injection), level_mk2=level),
        rival=rival,
        cross_night=cross_night,
    )
