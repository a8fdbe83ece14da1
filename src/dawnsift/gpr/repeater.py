"""Fitting a model to data like those of a finished fit, in a small part of the time."""

import logging
from collections.abc import Iterator
from dataclasses import replace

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
from dawnsift.units import Array, Settings

logger = logging.getLogger(__name__)

EFFECTIVE_SAMPLES = 200
COMPONENTS = 3
AFRESH: Settings = {
    "engine": "importance",
    "live_points": 400,
    "effective_samples": EFFECTIVE_SAMPLES,
}


class Repeater:
    def __init__(self, model: Model, fitted: Result, rng: np.random.Generator) -> None:
        self.model, self.fitted = model, fitted
        self._posterior = Proposal.fit(
            model.to_unit(fitted.samples), fitted.weights, rng, COMPONENTS
        )

    def _starts(
        self, likelihood: Likelihood, model: Model, near: bool, rng: np.random.Generator
    ) -> Iterator[Proposal]:
        if near:
            yield self._posterior
        peak, covariance = climb(likelihood, model, model.to_unit(self.fitted.best[None])[0])
        points = rng.multivariate_normal(peak, covariance, 4000, check_valid="ignore")
        points = 1 - np.abs(points % 2 - 1)  # folded back at the cube's faces
        yield Proposal.fit(points, np.ones(len(points)), rng, COMPONENTS)

    def __call__(
        self, visibilities: Array, rng: np.random.Generator, near: bool = True
    ) -> tuple[Model, Result]:
        """Start from the finished fit's posterior if the new one is `near`, and else from the peak
        that is climbed to from it. Should both fail, start from the prior; a fit that is not
        near then gets only a posterior, which is all that an injection needs, and a NaN for ln Z.
        """
        model = self.model.holding(visibilities)
        likelihood = Likelihood(model)
        for start in self._starts(likelihood, model, near, rng):
            try:
                result = repeat_fit(likelihood.on_unit_cube, start, EFFECTIVE_SAMPLES, rng)
                return model, replace(result, samples=model.from_unit(result.samples))
            except NotConverged as reason:
                logger.info(f"A repeated fit starts again: {reason}.")
        if not near:
            walked = walk(likelihood.on_unit_cube, len(model.names), AFRESH["live_points"], rng)
            return model, replace(walked, samples=model.from_unit(walked.samples))
        return model, fit(model, AFRESH, int(rng.integers(2**31)))[0]
