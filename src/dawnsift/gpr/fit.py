"""The evidence and posterior of one model on one data set."""

from dataclasses import replace
from pathlib import Path

from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.sampling.engines import sample
from dawnsift.sampling.result import Result
from dawnsift.units import Settings


def fit(
    model: Model, sampler: Settings, seed: int, checkpoint: Path | None = None
) -> tuple[Result, dict[str, int]]:
    """Sample with the `sampler` settings. Also gives the counts of calls and rejected points."""
    likelihood = Likelihood(model)
    result = sample(likelihood.on_unit_cube, len(model.names), sampler, seed, checkpoint)
    counts = {"calls": likelihood.calls, "rejected": likelihood.rejected}
    return replace(result, samples=model.from_unit(result.samples)), counts
