"""Fitting a model to data like those of a finished fit, in a small part of the time."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dawnsift.gpr.fisher import climb
from dawnsift.gpr.fit import fit
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.sampling.annealing import walk
from dawnsift.sampling.proposal import Proposal
from dawnsift.sampling.repeat import repeat_fit
from dawnsift.sampling.result import Result
from dawnsift.sampling.weights import NotConverged
from dawnsift.seeds import stream
from dawnsift.units import Array, Settings

logger = logging.getLogger(__name__)

EFFECTIVE_SAMPLES = 200
COMPONENTS = 3
AFRESH: Settings = {
    "engine": "importance",
    "live_points": 400,
    "effective_samples": EFFECTIVE_SAMPLES,
}


def _repeated(likelihood: Likelihood, start: Proposal, rng: np.random.Generator) -> Result | None:
    try:
        return repeat_fit(likelihood.on_unit_cube, start, EFFECTIVE_SAMPLES, rng)
    except NotConverged as reason:
        logger.info(f"A repeated fit starts again: {reason}.")
        return None


@dataclass(frozen=True)
class Repeater:
    model: Model
    fitted: Result

    def _peak(self, likelihood: Likelihood, model: Model, rng: np.random.Generator) -> Proposal:
        """About the peak that is climbed to from the finished fit's."""
        peak, covariance = climb(likelihood, model, model.to_unit(self.fitted.best[None])[0])
        points = rng.multivariate_normal(peak, covariance, 4000, check_valid="ignore")
        points = 1 - np.abs(points % 2 - 1)  # folded back at the cube's faces
        return Proposal.fit(points, np.ones(len(points)), rng, COMPONENTS)

    @cached_property
    def _posterior(self) -> Proposal:
        unit = self.model.to_unit(self.fitted.samples)
        return Proposal.fit(unit, self.fitted.weights, stream(0), COMPONENTS)

    def evidence(self, visibilities: Array, rng: np.random.Generator) -> tuple[Model, Result]:
        """For data whose posterior is near the finished fit's. The last resort is a fresh fit."""
        model = self.model.holding(visibilities)
        likelihood = Likelihood(model)
        result = _repeated(likelihood, self._posterior, rng)
        result = result or _repeated(likelihood, self._peak(likelihood, model, rng), rng)
        if result is None:
            return model, fit(model, AFRESH, int(rng.integers(2**31)))[0]
        return model, replace(result, samples=model.from_unit(result.samples))

    def posterior(self, visibilities: Array, rng: np.random.Generator) -> tuple[Model, Result]:
        """For data with an injection. The last resort is annealing, whose ln Z is NaN."""
        model = self.model.holding(visibilities)
        likelihood = Likelihood(model)
        result = _repeated(likelihood, self._peak(likelihood, model, rng), rng)
        result = result or walk(
            likelihood.on_unit_cube, len(model.names), AFRESH["live_points"], rng
        )
        return model, replace(result, samples=model.from_unit(result.samples))
