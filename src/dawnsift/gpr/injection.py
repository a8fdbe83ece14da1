"""Adding a known signal to the data, and finding how much of it a model gives back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.realisations import GaussianField, isotropic_covariance
from dawnsift.gpr.recovery import power_draws
from dawnsift.gpr.repeater import Repeater
from dawnsift.gpr.response import Response
from dawnsift.units import Array, Settings

PIVOT_H_MPC = 0.3
DRAWS = (100, 2)  # posterior points, and fields for each


def reference_level(k_h_mpc: Array, delta2_mk2: Array) -> float:
    """Delta^2 at the pivot, for the power of the nearest bin."""
    nearest = np.abs(np.log(k_h_mpc / PIVOT_H_MPC)).argmin()
    return float(delta2_mk2[nearest] * (PIVOT_H_MPC / k_h_mpc[nearest]) ** 3)


def injected_spectrum(shape: Settings, level: float) -> Callable[[Array], Array]:
    """Delta^2(k): power laws between the points of `shape`, flat beyond, and `level` at the pivot."""

    def relative(k: Array | float) -> Array:
        return np.exp(np.interp(np.log(k), np.log(shape["k_h_mpc"]), np.log(shape["delta2"])))

    return lambda k: level * relative(k) / relative(PIVOT_H_MPC)


@dataclass(frozen=True)
class Injector:
    repeater: Repeater
    estimator: Estimator
    recovered: Array  # Delta^2 that the model finds in the data

    def _recover(self, visibilities: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """Delta^2, and which bins are measured."""
        model, fitted = self.repeater(visibilities, rng, near=False)
        delta2 = np.median(power_draws(model, fitted, self.estimator, DRAWS, rng), axis=0)
        return delta2, Response.of(model, fitted, self.estimator).measured(delta2)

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
        """
        data = self.estimator.cube.data
        (plus, measured), (minus, _) = (self._recover(data + s * field, rng) for s in (1, -1))
        chance = (plus - minus) / 2
        if subtracted is not None:
            plus, measured = self._recover(subtracted, rng)
        return {
            "injected_mk2": injected,
            "recovered_ratio": (plus - chance - self.recovered) / injected,
            "measured": measured,
        }

    def in_cube(
        self, delta2: Callable[[Array], Array], rng: np.random.Generator
    ) -> dict[str, Array]:
        """Inject a Gaussian field of this spectrum."""
        estimator = self.estimator
        field = GaussianField(isotropic_covariance(delta2, estimator), estimator).draw(rng)
        return self(field[estimator.data.channels], estimator.delta2(field), rng)
