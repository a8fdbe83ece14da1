"""What parameters predict: by interpolation between simulations, or by one simulation a call."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.inference.emulator import Emulator
from dawnsift.inference.galaxies import log_photons
from dawnsift.inference.simulations import NO_GAS, PARAMETERS, Simulations, named, simulate
from dawnsift.sampling.priors import Prior
from dawnsift.settings.inference import FixedParameters, FreeParameters
from dawnsift.settings.sky import CubeSeries

POWER_SCALE_MK2 = 1.0  # power is interpolated linearly below this, and in its logarithm above

# From spectra [simulation, redshift, ...] to the data's model and its error, [simulation, datum].
type Observer = Callable[[Array], tuple[Array, Array]]


class Space:
    """The parameter space: the priors of the free parameters, and the values of the fixed ones.

    Attributes
    ----------
    names, priors : list
        Those of the free parameters.
    columns : list of int
        Where each free parameter is in `PARAMETERS`.
    fixed : array [parameter]
        A value for each of `PARAMETERS`, which is used for those that are not free.
    """

    def __init__(self, free: FreeParameters, fixed: FixedParameters) -> None:
        self.names = [name for name in PARAMETERS if getattr(free, name)]
        self.priors = [
            Prior.parse(getattr(free, name), f"inference.free.{name}", np.nan)
            for name in self.names
        ]
        self.columns = [PARAMETERS.index(name) for name in self.names]
        self.fixed = np.array([getattr(fixed, name) for name in PARAMETERS], float)

    def from_unit(self, unit: Array) -> Array:
        """Map points [point, free parameter] of the unit cube to all values [point, parameter]."""
        params = np.tile(self.fixed, (len(unit), 1))
        for column, prior, values in zip(self.columns, self.priors, unit.T, strict=True):
            params[:, column] = prior.value(prior.from_unit(values))
        return params

    def scaled(self, params: Array) -> Array:
        """Pick the free parameters out of [point, parameter], and scale them by their priors.

        A prior's 1st percentile becomes zero, and its 99th becomes one.
        """
        low, high = self.from_unit(np.repeat([[0.01], [0.99]], len(self.names), axis=1))[
            :, self.columns
        ]
        return (params[:, self.columns] - low) / (high - low)


@dataclass(frozen=True)
class Prediction:
    """What the forward model predicts at some points in parameter space.

    `params` is [point, parameter], and `neutral` is the neutral fraction. `delta2` and its two
    errors, `scatter` and `interpolation`, are [point, datum] in mK^2.
    """

    params: Array
    neutral: Array  # [point, simulated redshift]
    delta2: Array  # [point, datum]
    scatter: Array  # the error of one simulation as an estimate of the mean
    interpolation: Array  # the error of interpolating
    usable: Array  # [point]: false where a simulation fails or has no neutral gas


type Forward = Callable[[Array], Prediction]


def direct(model: CubeSeries, seed: int, observe: Observer) -> Forward:
    """Make a forward model that simulates every point, always on the same initial conditions."""

    def forward(params: Array) -> Prediction:
        made = simulate(model, params, [seed] * len(params))
        usable = ~made.failed & ~made.ionised
        delta2, scatter = observe(made.delta2 * np.where(usable, 1, np.nan)[:, None, None, None])
        return Prediction(params, np.nan_to_num(made.neutral), delta2, scatter, 0 * scatter, usable)

    return forward


class Interpolated:
    """A forward model that interpolates between simulations, with an emulator for each redshift.

    Call it with parameters [point, parameter] to get a `Prediction`. Beside the free parameters,
    each emulator takes the number of ionising photons that have escaped by its redshift.
    """

    def __init__(
        self, space: Space, made: Simulations, model: CubeSeries, data_z: Array, observe: Observer
    ) -> None:
        redshifts, self._cosmology = np.array(model.redshifts, float), model.cosmology
        self._space, self._failed = space, made.failed
        self._design, good = KDTree(space.scaled(made.params)), made[~made.failed]
        if len(good) < len(space.names) + 4:
            raise InputError(
                f"Only {len(good)} of {len(made)} simulations succeeded: see their logs."
            )
        self._groups = [data_z == z for z in np.unique(data_z)]
        self._redshifts, self._count = np.r_[redshifts, np.unique(data_z)], len(redshifts)
        both = np.arcsinh(np.array(observe(good.delta2)) / POWER_SCALE_MK2)
        outputs = [
            *good.neutral.T[..., None],
            *(np.hstack(list(both[..., own])) for own in self._groups),
        ]
        self._emulators = [
            Emulator(*each) for each in zip(self._inputs(good.params), outputs, strict=True)
        ]

    def _inputs(self, params: Array) -> list[Array]:
        # Past a few photons a baryon, or short of a hundredth, more or fewer change little.
        photons = np.exp(log_photons(named(params), self._redshifts, self._cosmology))
        progress = np.log((photons + 0.01) / (photons + 1)) / 2
        return [np.c_[each, self._space.scaled(params)] for each in progress.T]

    def __call__(self, params: Array) -> Prediction:
        made = [
            emulator(each)
            for emulator, each in zip(self._emulators, self._inputs(params), strict=True)
        ]
        neutral = np.hstack([values for values, _ in made[: self._count]]).clip(0, 1)
        delta2, scatter, error = np.zeros(
            (3, len(params), len(self._groups[0]) if self._groups else 0)
        )
        for own, (values, errors) in zip(self._groups, made[self._count :], strict=True):
            power, count = POWER_SCALE_MK2 * np.sinh(values.clip(0, 20)), own.sum()
            delta2[:, own], scatter[:, own] = power[:, :count], power[:, count:]
            error[:, own] = errors[:, :count] * np.hypot(POWER_SCALE_MK2, power[:, :count])
        usable = ~self._failed[self._design.query(self._space.scaled(params))[1]]
        return Prediction(
            params, neutral, delta2, scatter, error, usable & (neutral.max(axis=1) > 1e3 * NO_GAS)
        )
