"""Adding a known signal to the data, and finding how much of it a model gives back."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dawnsift.core.units import Array
from dawnsift.gpr.checks.realisations import GaussianField, isotropic_covariance
from dawnsift.gpr.checks.subtraction_loss import SubtractedInjection
from dawnsift.gpr.checks.verdicts import judged_bins
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.results import Injection
from dawnsift.gpr.spectrum.measured import Reach
from dawnsift.gpr.spectrum.recovery import power_draws
from dawnsift.gpr.warm_start import WarmStartFit
from dawnsift.settings.gpr import InjectionShape

PIVOT_H_MPC = 0.3
RISING = InjectionShape((0.05, 1), (0.05, 1))  # the shape that every run injects
PIVOT_SIGMAS = 15.0  # the least strength of that injection, at the pivot
# In some bin it is also so many times the error, and so many times the foregrounds that leak in.
AMPLE_SIGMAS, OVER_FOREGROUNDS = 10.0, 15.0
MOST_FIELDS, TYPICAL = 40, 0.1  # draws of it, until each measured bin's power is this near its mean
DRAWS = (100, 2)  # posterior points, and fields for each


def injected_spectrum(shape: InjectionShape, level: float) -> Callable[[Array], Array]:
    """Build the power spectrum of an injected signal.

    Parameters
    ----------
    shape : InjectionShape
        The spectrum is a power law between these points, and is flat beyond them.
    level : float
        Delta^2 in mK^2 at the pivot, k = `PIVOT_H_MPC`.

    Returns
    -------
    callable
        It takes k in h/Mpc, and gives Delta^2 in mK^2.
    """

    def relative(k: Array | float) -> Array:
        return np.exp(np.interp(np.log(k), np.log(shape.k_h_mpc), np.log(shape.delta2)))

    return lambda k: level * relative(k) / relative(PIVOT_H_MPC)


def corrected_for_loss(limit: Array, kept: Array) -> Array:
    """Divide a limit [k bin] by the share of an injection that was `kept`, where that is not NaN.

    It is never lowered, and is infinite where nothing was kept.
    """
    kept = np.nan_to_num(np.asarray(kept, float), nan=1).clip(0, 1)
    return np.divide(limit, kept, np.full(len(kept), np.inf), where=kept > 0)


@dataclass(frozen=True)
class Injector:
    """Injection tests on the data of a finished fit.

    `recovered` is the Delta^2 [k bin] in mK^2 that the fit found with nothing injected.

    We fit the data plus the injected field, and the data minus it. Averaging the two removes the
    chance correlation between the field and the data.
    """

    warm_start: WarmStartFit
    reach: Reach
    recovered: Array
    k_range: tuple[float, float]  # in h/Mpc, where the model is judged

    @property
    def estimator(self) -> Estimator:
        """The estimator that measures both the injected and the recovered power."""
        return self.reach.estimator

    @property
    def unit_level(self) -> float:
        """The Delta^2 in mK^2 at the pivot of an injection whose strength is one.

        It is the recovered power there, or more if that would not be well measured both at the
        pivot and in some bin of `k_range`.
        """
        k, response = self.estimator.shells.k, self.reach.response
        near, errors = np.abs(np.log(k / PIVOT_H_MPC)).argmin(), response.band_power_errors
        at_pivot = max(self.recovered[near], PIVOT_SIGMAS * errors[near])
        ample = np.maximum(AMPLE_SIGMAS * errors, OVER_FOREGROUNDS * response.leak)
        needed = ample / injected_spectrum(RISING, 1.0)(k)
        return float(max(at_pivot, needed[judged_bins(k, self.k_range)].min()))

    def _recover(self, visibilities: Array, rng: np.random.Generator) -> Array:
        model, fitted = self.warm_start.refit(visibilities, rng)
        return np.median(power_draws(model, fitted, self.estimator, DRAWS, rng), axis=0)

    def _record(self, injected: Array, covariance: Array, gained: Array) -> Injection:
        """`injected` and `gained` are in mK^2, and the field's `covariance` [lag, bin] in K^2."""
        return Injection(
            injected_mk2=injected,
            recovered_ratio=gained / injected,
            measured=self.reach.measured(injected, covariance),
        )

    def _typical_field(self, covariance: Array, rng: np.random.Generator) -> Array:
        """A Gaussian field [band channel, cell] whose power is near its expectation in each bin.

        A bin of few modes may by chance have much more power than its neighbours. A smooth kernel
        would not follow that, and the bin would seem to lose signal.
        """
        estimator = self.estimator
        fields, expected = GaussianField(covariance, estimator), estimator.expected(covariance)
        judged, best = self.reach.measured(expected, covariance), (np.inf, np.empty(0))
        for _ in range(MOST_FIELDS):
            field = fields.draw(rng)
            miss = np.abs(estimator.delta2(field) / expected - 1)[judged].max(initial=0)
            best = min(best, (miss, field), key=lambda pair: pair[0])
            if miss < TYPICAL:
                break
        return best[1]

    def in_cube(self, delta2: Callable[[Array], Array], rng: np.random.Generator) -> Injection:
        """Inject a Gaussian field into every night, and find how much of its power comes back.

        `delta2` gives the field's Delta^2 in mK^2 as a function of k in h/Mpc.
        """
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
        cubes: SubtractedInjection,
        delta2: Callable[[Array], Array],
        injected: Array,
        rng: np.random.Generator,
    ) -> Injection:
        """Find how much comes back of a sky that was injected before the sources were subtracted.

        Parameters
        ----------
        cubes : SubtractedInjection
            The injected sky alone, and the data with it after their subtraction.
        delta2 : callable
            The spectrum that the sky was drawn from: Delta^2 in mK^2 of k in h/Mpc.
        injected : array [k bin]
            The Delta^2 of that realisation, in mK^2.
        rng : Generator

        Returns
        -------
        Injection
            Its `subtraction_ratio` is the fraction of that power which the subtraction kept.
        """
        estimator, start = self.estimator, self.warm_start
        data, field = estimator.cube.night_data, cubes.alone.night_data
        fitted = data + field, data - field, cubes.added.night_data
        plus, minus, subtracted = (self._recover(each, rng) for each in fitted)
        gained = subtracted - (plus - minus) / 2 - self.recovered
        record = self._record(injected, isotropic_covariance(delta2, estimator), gained)
        kept = cubes.kept_share(start.model, start.fitted.best, estimator)
        return replace(record, subtraction_ratio=kept)
