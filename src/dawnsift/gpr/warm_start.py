"""Fitting a model to data like those of a finished fit, in a small part of the time."""

from dataclasses import dataclass, replace

import numpy as np

from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.sampling.hamiltonian import hamiltonian_sample
from dawnsift.sampling.result import Result
from dawnsift.units import Array

EFFECTIVE_SAMPLES = 100
STARTS = 3
MOST_CALLS = 60_000


@dataclass(frozen=True)
class WarmStartFit:
    """A finished fit. New fits climb from its posterior, and seek no peak elsewhere."""

    model: Model
    fitted: Result

    def refit(self, visibilities: Array, rng: np.random.Generator) -> tuple[Model, Result]:
        """The model on other visibilities, as `Model.with_data` takes them, and its fit to those."""
        model = self.model.with_data(visibilities)
        starts = model.to_unit(self.fitted.draw(STARTS, rng))
        target = Likelihood(model).target
        result, _ = hamiltonian_sample(target, rng, EFFECTIVE_SAMPLES, starts, MOST_CALLS)
        return model, replace(result, samples=model.from_unit(result.samples))
