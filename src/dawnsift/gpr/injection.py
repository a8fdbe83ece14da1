"""Adding a known signal to the data, and finding how much of it a model gives back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dawnsift.gpr.comparison import Record
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.realisations import GaussianField, isotropic_covariance
from dawnsift.gpr.recovery import power_draws
from dawnsift.gpr.repeater import Repeater
from dawnsift.gpr.response import Response
from dawnsift.units import Array, Settings

PIVOT_H_MPC = 0.3
CLEAR_SIGMAS = 15.0
DRAWS = (100, 2)  # posterior points, and fields for each


def unit_level(spectrum: Record) -> float:
    """A strength of one: the recovered Delta^2 near the pivot, or what is well measured if that is more."""
    near = np.abs(np.log(np.divide(spectrum["k_h_mpc"], PIVOT_H_MPC))).argmin()
    return float(max(spectrum["delta2_mk2"][near], CLEAR_SIGMAS * spectrum["free_error_mk2"][near]))


def injected_spectrum(shape: Settings, level: float) -> Callable[[Array], Array]:
    """Delta^2(k): power laws between the points of `shape`, flat beyond, and `level` at the pivot."""

    def relative(k: Array | float) -> Array:
        return np.exp(np.interp(np.log(k), np.log(shape["k_h_mpc"]), np.log(shape["delta2"])))

    return lambda k: level * relative(k) / relative(PIVOT_H_MPC)


@dataclass(frozen=True)
class Injector:
    """`recovered` is the Delta^2 that the fitted model finds in the data."""

    repeater: Repeater
    estimator: Estimator
    response: Response
    recovered: Array

    def _recover(self, visibilities: Array, rng: np.random.Generator) -> Array:
        model, fitted = self.repeater.posterior(visibilities, rng)
        return np.median(power_draws(model, fitted, self.estimator, DRAWS, rng), axis=0)

    def __call__(
        self,
        field: Array,
        injected: Array,
        rng: np.random.Generator,
        subtracted: Array | None = None,
    ) -> dict[str, Array]:
        """Add a field [channel, cell], whose Delta^2 is `injected`, to the cube.

        Or else `subtracted` is the cube of the data with that field, after their own subtraction.
        Chance likeness between the field and the data changes sign with the field, and is taken out.
        A bin is `visible` if the data could show the field, whether or not the model does, and
        `measured` if foregrounds do not hide the data's own power there either.
        """
        data = self.estimator.cube.data
        plus, minus = (self._recover(data + s * field, rng) for s in (1, -1))
        chance = (plus - minus) / 2
        if subtracted is not None:
            plus = self._recover(subtracted, rng)
        visible = self.response.visible(injected)
        return {
            "injected_mk2": injected,
            "recovered_ratio": (plus - chance - self.recovered) / injected,
            "visible": visible,
            "measured": visible & self.response.clear(self.recovered),
        }

    def in_cube(
        self, delta2: Callable[[Array], Array], rng: np.random.Generator
    ) -> dict[str, Array]:
        """Inject a Gaussian field of this spectrum."""
        estimator = self.estimator
        field = GaussianField(isotropic_covariance(delta2, estimator), estimator).draw(rng)
        return self(field[estimator.data.channels], estimator.delta2(field), rng)
