"""Whether the data allow more 21-cm power than a model's error bars do.

A foreground layer can take power that is really the signal's. The residuals cannot show that, since
the sum is still right. Nor can an injection, which tests only the power that is added. So we fit
rivals of the model. Each has a signal of free shape, and all of the model's foreground layers or
all but one. If a rival is about as probable as the model, and puts the signal above the model's
interval, then that interval is too narrow.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from dawnsift.core.units import Array
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.results import StrongestRival
from dawnsift.gpr.specification import SIGNAL
from dawnsift.gpr.spectrum.recovery import power_draws
from dawnsift.gpr.warm_start import WarmStartFit

# It is freer than the signal of any model that dawnsift ships.
FREE_SIGNAL = {
    "kernel": "smooth",
    "variance": ["log10_uniform", "noise - 4", 1],
    "slope": ["normal", 0.5, 1.2],
    "k_h_mpc": [0.04, 3],
    "wiggle": 1.3,
    "wiggle_length": 0.7,
    "transverse_ratio": ["log10_normal", 0, 0.5],
    "transverse_index": ["normal", 0, 1.2],
}
DRAWS = (100, 2)  # posterior points, and fields for each


@dataclass(frozen=True)
class Rival:
    """A rival model of the same data, whose signal has a free shape."""

    without: str  # the foreground layer that it lacks, or an empty string
    log_bayes_factor: float  # of the rival over the model
    draws: Array  # of Delta^2 [draw, k bin] in mK^2

    def chance_above(self, upper: Array) -> Array:
        """The probability [k bin] that this rival is right, and that the power is over `upper`.

        `upper` is Delta^2 [k bin] in mK^2. Before the data are seen, the rival and the model are
        taken to be equally probable.
        """
        return np.asarray(expit(self.log_bayes_factor) * np.mean(self.draws > upper, axis=0))


def rivals(own: WarmStartFit, estimator: Estimator, rng: np.random.Generator) -> Iterator[Rival]:
    """The rivals of a fitted model, less any that lack a layer which the data clearly need."""

    def rival(without: str, fit: WarmStartFit) -> Rival:
        draws = power_draws(fit.model, fit.fitted, estimator, DRAWS, rng)
        return Rival(without, fit.fitted.log_z - own.fitted.log_z, draws)

    components = own.model.components | {SIGNAL: FREE_SIGNAL}
    free = own.refit_as(components, rng)
    yield rival("", free)
    for layer in own.model.sky:
        if layer != SIGNAL and components[layer].get("coherent") is not False:
            fewer = {name: each for name, each in components.items() if name != layer}
            if free.may_be_matched_by(fewer, rng):
                yield rival(layer, free.refit_as(fewer, rng))


def strongest_rival(
    own: WarmStartFit, estimator: Estimator, upper: Array, judged: Array, rng: np.random.Generator
) -> StrongestRival:
    """The rival that is likeliest to lie above a model's interval, in any of the `judged` k bins.

    `upper` [k bin] is the top of the model's 95% interval, in mK^2.
    """
    found = max(
        rivals(own, estimator, rng), key=lambda each: each.chance_above(upper)[judged].max()
    )
    return StrongestRival(
        without=found.without,
        log_bayes_factor=found.log_bayes_factor,
        delta2_mk2=np.median(found.draws, axis=0),
        chance_above=found.chance_above(upper),
    )
