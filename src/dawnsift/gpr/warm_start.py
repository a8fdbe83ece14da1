"""Fitting data or a model like those of a finished fit, in a small part of the time."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.sampling.hamiltonian import hamiltonian_sample
from dawnsift.sampling.peaks import can_reach
from dawnsift.settings.gpr import Components

EFFECTIVE_SAMPLES, ROUGH_SAMPLES = 100, 24
STARTS, CANDIDATES = 3, 128
HOPELESS = 4.0  # in ln L, below the best sample of a posterior
MOST_CALLS = 60_000


def _sample(
    model: Model, starts: Array, rng: np.random.Generator, samples: int = EFFECTIVE_SAMPLES
) -> Result:
    """The posterior about some points of the unit cube."""
    target = Likelihood(model).target
    result, _ = hamiltonian_sample(target, rng, samples, starts, MOST_CALLS)
    return replace(result, samples=model.from_unit(result.samples))


@dataclass(frozen=True)
class WarmStartFit:
    """A finished fit, used as the starting point for quick fits of similar data or models.

    New fits climb from its posterior, and seek no peak elsewhere.
    """

    model: Model
    fitted: Result

    def refit(self, visibilities: Array, rng: np.random.Generator) -> tuple[Model, Result]:
        """Fit the same model to other visibilities of the same cells.

        Parameters
        ----------
        visibilities : complex array [night, channel, cell] or [channel, cell]
            In kelvin. With no night axis, every night gets the same.
        rng : Generator

        Returns
        -------
        model : Model
            The model, bound to the new data.
        fitted : Result
            Its evidence and posterior.
        """
        model = self.model.with_data(visibilities)
        return model, _sample(model, model.to_unit(self.fitted.draw(STARTS, rng)), rng)

    def rough_refit(self, visibilities: Array, rng: np.random.Generator) -> tuple[Model, Result]:
        """Do as `refit` does in a third of the time, when only ln Z is needed, to about 0.3."""
        model = self.model.with_data(visibilities)
        return model, _sample(model, model.to_unit(self.fitted.draw(1, rng)), rng, ROUGH_SAMPLES)

    def _starts_for(self, other: Model, rng: np.random.Generator) -> Array:
        """Good points in another model's unit cube, the best first.

        The parameters that it shares with this model come from the posterior, and the others from
        the prior.
        """
        own = self.model.to_unit(self.fitted.draw(CANDIDATES, rng))
        unit = rng.random((CANDIDATES, len(other.free)))
        for number, parameter in enumerate(other.free):
            if parameter in self.model.free:
                unit[:, number] = own[:, self.model.free.index(parameter)]
        return np.asarray(unit[np.argsort(-Likelihood(other).on_unit_cube(unit))[:STARTS]])

    def refit_as(self, components: Components, rng: np.random.Generator) -> Self:
        """Fit a related model, written as in the config, to the same data."""
        other = self.model.with_components(components)
        return type(self)(other, _sample(other, self._starts_for(other, rng), rng))

    def may_be_matched_by(self, components: Components, rng: np.random.Generator) -> bool:
        """Whether a related model's peak likelihood is high enough to rival this evidence."""
        other = self.model.with_components(components)
        start, least = self._starts_for(other, rng)[0], self.fitted.log_like.max() - HOPELESS
        return can_reach(Likelihood(other).target, start, least)
