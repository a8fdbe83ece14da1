"""A model's spectrum with all that is needed to defend it: windows, an injection, and safe limits."""

import numpy as np

from dawnsift.cube import VisibilityCube
from dawnsift.gpr.checks.comparison import CROSS_NIGHT, INJECTION
from dawnsift.gpr.checks.injection import RISING, Injector, corrected_for_loss, injected_spectrum
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fisher import NOISE_SIGMAS, noise_level
from dawnsift.gpr.model import Model
from dawnsift.gpr.spectrum.recovery import recover_spectrum
from dawnsift.gpr.spectrum.response import Response
from dawnsift.gpr.spectrum.shape_free import ShapeFreePower, thermal_limit
from dawnsift.gpr.warm_start import WarmStartFit
from dawnsift.sampling.result import Result
from dawnsift.units import Array, Settings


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


def assess(
    model: Model,
    fitted: Result,
    cube: VisibilityCube,
    settings: Settings,
    k_range: list[float],
    rng: np.random.Generator,
) -> dict[str, Array]:
    """The results of `recover_spectrum` and `shape_free_limits`, windows, and one injection.

    `settings` are those of `spectrum`. The injection is strong enough to be measured somewhere in
    `k_range`, which is in h/Mpc. The model's own limit is raised by whatever share of it is lost.
    """
    estimator = Estimator.of(cube, model.data, settings)
    spectrum = recover_spectrum(model, fitted, estimator, settings["draws"], rng)
    response, delta2 = Response.of(model, fitted, estimator), spectrum["delta2_mk2"]
    injector = Injector(WarmStartFit(model, fitted), estimator, response, delta2, k_range)
    level = injector.unit_level
    injection = injector.in_cube(injected_spectrum(RISING, level), rng)
    injection["level_mk2"] = np.array(level)

    limits, own = shape_free_limits(model, fitted.best, estimator), spectrum["model_limit_95"]
    if model.data.night_count == 1:
        limits["upper_limit_95"] = np.maximum(limits["upper_limit_95"], own)
    return spectrum | {
        **limits,
        "model_limit_95": corrected_for_loss(
            own, injection["recovered_ratio"], injection["measured"]
        ),
        "measured": response.measured(delta2),
        "free_mk2": response.band_powers,
        "free_error_mk2": response.band_power_errors,
        "window": response.window,
        **{INJECTION + key: value for key, value in injection.items()},
    }
