"""A model's spectrum with all that is needed to defend it: windows, an injection, and safe limits."""

import numpy as np

from dawnsift.cube import VisibilityCube
from dawnsift.gpr.comparison import INJECTION
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.injection import Injector, injected_spectrum, unit_level
from dawnsift.gpr.model import Model
from dawnsift.gpr.recovery import recover_spectrum
from dawnsift.gpr.repeater import Repeater
from dawnsift.gpr.response import Response
from dawnsift.sampling.result import Result
from dawnsift.units import Array, Settings

RISING = {"k_h_mpc": [0.05, 1.0], "delta2": [0.05, 1.0]}


def assess(
    model: Model, fitted: Result, cube: VisibilityCube, settings: Settings, rng: np.random.Generator
) -> dict[str, Array]:
    """`recover_spectrum`'s result, and more.

    The upper limit is the larger of the model's own and of the one that assumes no shape, and is
    raised by whatever share of the injection is lost.
    """
    estimator = Estimator.of(cube, model.data, settings)
    spectrum = recover_spectrum(model, fitted, estimator, settings["draws"], rng)
    response, delta2 = Response.of(model, fitted, estimator), spectrum["delta2_mk2"]
    spectrum |= {
        "measured": response.measured(delta2),
        "free_mk2": response.free,
        "free_error_mk2": response.free_error,
        "window": response.window,
    }
    injector = Injector(Repeater(model, fitted), estimator, response, delta2)
    injection = injector.in_cube(injected_spectrum(RISING, unit_level(spectrum)), rng)
    limit = np.maximum(spectrum["upper_limit_95"], response.limit)
    return spectrum | {
        "upper_limit_95": corrected_for_loss(limit, injection),
        "upper_limit_95_uncorrected": limit,
        **{INJECTION + key: value for key, value in injection.items()},
    }


def corrected_for_loss(limit: Array, injection: dict[str, Array]) -> Array:
    """Infinite where none of the injection comes back. Where it is not visible, its ratio is noise."""
    kept = np.where(injection["visible"], np.clip(injection["recovered_ratio"], 0, 1), 1)
    return np.divide(limit, kept, np.full(len(kept), np.inf), where=kept > 0)
