"""Adding a known signal to the data, and finding how much of it a model gives back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dawnsift.cube import VisibilityCube
from dawnsift.gpr.checks.realisations import GaussianField, isotropic_covariance
from dawnsift.gpr.checks.verdicts import judged_bins
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.solvers.mean import difference_root, whitening
from dawnsift.gpr.specification import SIGNAL
from dawnsift.gpr.spectrum.recovery import power_draws
from dawnsift.gpr.spectrum.response import Response
from dawnsift.gpr.spectrum.shape_free import ShapeFreePower
from dawnsift.gpr.warm_start import WarmStartFit
from dawnsift.units import Array, Settings

PIVOT_H_MPC = 0.3
RISING = {"k_h_mpc": [0.05, 1.0], "delta2": [0.05, 1.0]}  # the shape that every run injects
PIVOT_SIGMAS = 15.0  # the least strength of that injection, at the pivot
MEASURED_SIGMAS = 5.0  # a weaker injection's ratio is too noisy to judge or to correct by
OVER_FOREGROUNDS = 7.5  # an injection this far above the leaked foregrounds is clear of them
LEAST_UNHIDDEN = 0.85  # of a measured bin's injection, that the foregrounds must leave in view
MARGIN = 2.0  # for the sample variance of the injected field
MOST_FIELDS, TYPICAL = 40, 0.1  # draws of it, until each measured bin's power is this near its mean
DRAWS = (100, 2)  # posterior points, and fields for each


def injected_spectrum(shape: Settings, level: float) -> Callable[[Array], Array]:
    """Delta^2(k): power laws between the points of `shape`, flat beyond, and `level` at the pivot."""

    def relative(k: Array | float) -> Array:
        return np.exp(np.interp(np.log(k), np.log(shape["k_h_mpc"]), np.log(shape["delta2"])))

    return lambda k: level * relative(k) / relative(PIVOT_H_MPC)


def corrected_for_loss(limit: Array, ratio: Array, measured: Array) -> Array:
    """Divide a limit by the share of an injection that came back, in the bins that measure it.

    It is never lowered, and is infinite where nothing came back.
    """
    kept = np.where(measured, np.clip(np.asarray(ratio, float), 0, 1), 1)
    return np.divide(limit, kept, np.full(len(kept), np.inf), where=kept > 0)


@dataclass(frozen=True)
class Injector:
    """Injections into the data of a finished fit. `recovered` is the Delta^2 that it found there.

    We fit the data plus the injected field, and the data minus it. Averaging the two removes the
    chance correlation between the field and the data.
    """

    warm_start: WarmStartFit
    estimator: Estimator
    response: Response
    recovered: Array
    k_range: list[float]  # in h/Mpc, where the model is judged

    @property
    def _least_measured(self) -> Array:
        """The weakest injection that each bin measures well, in mK^2."""
        response = self.response
        over_leak = np.where(response.clear(self.recovered), 1, OVER_FOREGROUNDS) * response.leak
        return np.maximum(MEASURED_SIGMAS * response.band_power_errors, over_leak)

    @property
    def unit_level(self) -> float:
        """A strength of one, as Delta^2 in mK^2 at the pivot.

        It is the recovered power there, or more if that would not be well measured both at the
        pivot and in some bin of `k_range`.
        """
        k = self.estimator.shells.k
        near = np.abs(np.log(k / PIVOT_H_MPC)).argmin()
        at_pivot = max(self.recovered[near], PIVOT_SIGMAS * self.response.band_power_errors[near])
        needed = MARGIN * self._least_measured / injected_spectrum(RISING, 1.0)(k)
        return float(max(at_pivot, needed[judged_bins(k, self.k_range)].min()))

    def _recover(self, visibilities: Array, rng: np.random.Generator) -> Array:
        model, fitted = self.warm_start.refit(visibilities, rng)
        return np.median(power_draws(model, fitted, self.estimator, DRAWS, rng), axis=0)

    def _unhidden_share(self, injected: Array) -> Array:
        """In each bin, how much of an injection the data determine, over that with no foregrounds.

        The frequency taper mixes neighbouring delays. So a bin beside the foregrounds holds power
        that only a kernel's shape can give back. `injected` is its covariance [lag, bin] in K^2.
        """
        estimator, model, point = self.estimator, self.warm_start.model, self.warm_start.fitted.best
        axes, own = model.data.axes, injected / model.data.scale_k**2
        (foregrounds,) = model.covariances(point[None], set(model.sky) - {SIGNAL}).coherent
        determined = np.zeros((2, len(estimator.shells.k)))
        for process, weights in zip(model.processes(point), estimator.row_weights, strict=True):
            group = process.group
            cross = (estimator.basis @ own[axes.band_lag_index, group.bin])[
                :, axes.channels[group.channels]
            ]
            bare = own[group.lag_index, group.bin] + process.mean_error
            whiten = whitening(difference_root(bare + foregrounds[group.lag_index, group.bin]))
            determined[0] += weights @ np.sum((cross @ whiten.T) ** 2, axis=1)
            determined[1] += weights @ np.sum(cross * np.linalg.solve(bare, cross.T).T, axis=1)
        return np.asarray(determined[0] / determined[1])

    def _record(self, injected: Array, covariance: Array, gained: Array) -> dict[str, Array]:
        """A bin is `visible` if the data could show the field, whether or not the model does.

        It is `measured` if the field is also well above the errors and clear of the foregrounds.
        """
        strong, unhidden = injected > self._least_measured, self._unhidden_share(covariance)
        best = unhidden[strong & judged_bins(self.estimator.shells.k, self.k_range)].max(initial=0)
        return {
            "injected_mk2": injected,
            "recovered_ratio": gained / injected,
            "visible": self.response.visible(injected),
            "measured": strong & (unhidden >= min(LEAST_UNHIDDEN, best or 1)),
        }

    def _typical_field(self, covariance: Array, rng: np.random.Generator) -> Array:
        """A Gaussian field [band channel, cell] whose power is near its expectation in each bin.

        A bin of few modes may by chance have much more power than its neighbours. A smooth kernel
        would not follow that, and the bin would seem to lose signal.
        """
        estimator = self.estimator
        fields, expected = GaussianField(covariance, estimator), estimator.expected(covariance)
        judged, best = expected > self._least_measured, (np.inf, np.empty(0))
        for _ in range(MOST_FIELDS):
            field = fields.draw(rng)
            miss = np.abs(estimator.delta2(field) / expected - 1)[judged].max(initial=0)
            best = min(best, (miss, field), key=lambda pair: pair[0])
            if miss < TYPICAL:
                break
        return best[1]

    def in_cube(
        self, delta2: Callable[[Array], Array], rng: np.random.Generator
    ) -> dict[str, Array]:
        """Inject a Gaussian field of this spectrum into every night."""
        estimator, data = self.estimator, self.estimator.cube.night_data
        covariance = isotropic_covariance(delta2, estimator)
        whole = self._typical_field(covariance, rng)
        field = whole[estimator.data.axes.channels]
        plus, minus = (self._recover(data + sign * field, rng) for sign in (1, -1))
        return self._record(
            estimator.delta2(whole), covariance, (plus + minus) / 2 - self.recovered
        )

    def through_subtraction(
        self,
        alone: VisibilityCube,
        added: VisibilityCube,
        delta2: Callable[[Array], Array],
        injected: Array,
        rng: np.random.Generator,
    ) -> dict[str, Array]:
        """An injection into the visibilities, before their sources were subtracted.

        `alone` is the cube of the injected sky, which was drawn from the spectrum `delta2`, and has
        the power `injected`. `added` is the cube of the data with that sky, after a subtraction of
        their own. `subtraction_ratio` is the share of the sky's power that the subtraction kept, as
        the shape-free limit sees it.
        """
        data, field, model = self.estimator.cube.night_data, alone.night_data, self.warm_start.model
        cubes = data + field, data - field, added.night_data
        plus, minus, subtracted = (self._recover(each, rng) for each in cubes)
        covariance = isotropic_covariance(delta2, self.estimator)
        record = self._record(
            injected, covariance, subtracted - (plus - minus) / 2 - self.recovered
        )
        covariances = model.covariances(self.warm_start.fitted.best[None])
        own, before, after = (
            ShapeFreePower.of(model.data.with_data(each), covariances, self.estimator).power
            for each in (field, data + field, added.night_data)
        )
        return record | {"subtraction_ratio": 1 - (before - after) / own}
