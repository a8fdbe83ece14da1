"""How much of a signal the subtraction of sources and of a CLEAN model takes with it.

A known sky is added to the visibilities, and the subtraction is made again. The change in the cube
is then compared with that sky, with the weighting that the upper limit has.
"""

from dataclasses import dataclass

import numpy as np

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.units import Array
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.model import Model
from dawnsift.gpr.spectrum.shape_free import ShapeFreePower
from dawnsift.spectra.power import DelayTransform

LARGEST_ERROR = 0.1  # of the share of the amplitude that is kept, for that share to be used


def noise_level_mk2(cube: VisibilityCube, k_h_mpc: float) -> float:
    """The Delta^2 of the thermal noise of a typical cell, at this k.

    Every run's injection has this strength. It needs no fit, so changing a model repeats no CLEAN.
    """
    power = DelayTransform(cube, "none").noise_power(cube.noise_variance)
    return float(np.median(power) * k_h_mpc**3 / (2 * np.pi**2))


@dataclass(frozen=True)
class SubtractedInjection:
    """The cubes of a sky that was injected before the subtraction."""

    alone: VisibilityCube  # the injected sky, from which nothing was subtracted
    added: VisibilityCube  # the data with that sky, after a subtraction of their own

    def kept_share(self, model: Model, point: Array, estimator: Estimator) -> Array:
        """The fraction [k bin] of the injected sky's power that the subtraction kept.

        The data are weighted by the `model` at one `point` [parameter].

        CLEAN never leaves quite the same foregrounds twice. So we take only the part of the change
        that correlates with the injected sky. The share is NaN where the rest of the change is so
        large that this part is uncertain.
        """
        sky, covariances = self.alone.night_data, model.covariances(point[None])
        change = self.added.night_data - estimator.cube.night_data
        own, plus, minus = (
            ShapeFreePower.of(model.data.with_data(each), covariances, estimator)
            for each in (sky, change + sky, change - sky)
        )
        with np.errstate(divide="ignore", invalid="ignore"):  # in a bin that no data reach
            amplitude = (plus.power - minus.power) / (4 * own.power)
            unrelated = (plus.power + minus.power) / (2 * own.power) - 1 - amplitude**2
            error = np.sqrt(np.abs(unrelated) / (2 * own.modes))
        return np.where(error < LARGEST_ERROR, amplitude.clip(0) ** 2, np.nan)
