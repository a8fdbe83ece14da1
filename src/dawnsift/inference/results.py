"""Posteriors, what they imply, and how often their intervals hold the truth."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from dawnsift.core.result import effective_size
from dawnsift.core.seeds import stream
from dawnsift.core.units import Array
from dawnsift.formats.chains import Quantiles, quantiles, write_fit
from dawnsift.inference.design import broad_posterior
from dawnsift.inference.history import REDSHIFTS, history, optical_depth
from dawnsift.inference.problem import POINTS_AT_ONCE, Problem
from dawnsift.inference.simulations import named
from dawnsift.inference.summary import (
    History,
    Implied,
    InferenceFit,
    Interval,
    MockCoverage,
    ParameterEstimate,
    PooledCoverage,
    PredictedSpectrum,
)
from dawnsift.sampling.engines import checkpoints, sample
from dawnsift.sampling.target import Target
from dawnsift.settings.tasks import InferenceTask

HISTORY_DRAWS = 400
COVERAGE_POINTS = 30_000


def _interval(values: Array) -> Interval:
    lower, median, upper = np.quantile(values, [0.16, 0.5, 0.84], axis=0)
    return Interval(lower_68=lower, median=median, upper_68=upper)


def infer_files(task: InferenceTask, record: str, inputs: list[str], writes: bool = True) -> None:
    """Sample the posterior of one variant, and write its chain and what it implies.

    `record` is the path of the fit's record, and `inputs` are all the files that the result rests
    on. If `writes` is false, this process takes part in the sampling but writes no result.
    """
    problem = Problem.from_files(task.settings, task.variant, **task.files)
    space = problem.space
    with checkpoints(record, task, inputs, writes) as folder:
        result = sample(
            Target(problem.log_likelihood, len(space.names)),
            task.sampler,
            task.seed,
            folder,
        )
    if not writes:
        return
    params = space.from_unit(result.samples)
    # Even in the direct mode, the history is interpolated, or it would take hundreds of simulations more.
    interpolated = replace(problem, settings=replace(task.settings, direct_seed=None))
    model = interpolated.forward(
        replace(result, samples=params).draw(HISTORY_DRAWS, stream(task.seed, "history"))
    )
    ionised = history(problem.redshifts, model.neutral)
    shown = (problem.redshifts[0] <= REDSHIFTS) & (problem.redshifts[-1] >= REDSHIFTS)
    implied = Implied(
        history=History(z=REDSHIFTS[shown], **vars(_interval(1 - ionised[:, shown]))),
        optical_depth=_interval(optical_depth(ionised, task.settings.model.cosmology)),
        spectrum=PredictedSpectrum(
            **vars(_interval(model.delta2)),
            sigma_model=np.median(model.scatter, axis=0),
            sigma_interpolation=np.median(model.interpolation, axis=0),
        ),
    )
    posterior = replace(result, samples=params[:, space.columns])
    write_fit(record, posterior, InferenceFit.of(posterior, space.names, implied=implied))


def against_truth(posterior: Quantiles, truth: float | None) -> ParameterEstimate:
    """Add to one parameter's quantiles their 68% width and, if there is a `truth`, their bias."""
    lower, median, upper, bias = posterior.lower_68, posterior.median, posterior.upper_68, None
    if truth is not None:
        sigma = median - lower if median > truth else upper - median
        bias = (median - truth) / sigma if sigma else None
    return ParameterEstimate(
        **vars(posterior), width_68=upper - lower, truth=truth, bias_sigma=bias
    )


def coverage(problem: Problem, mocks: int, seed: int) -> MockCoverage:
    """Measure how often the 68% credible intervals hold the truth, over many mock data sets.

    The truth is the fixed parameters, and each mock has fresh noise. One broad importance sample
    serves all the mocks, so each model is predicted only once.
    """
    data, space, rng = problem.data, problem.space, stream(seed)
    truth = problem.forward(space.fixed[None])
    predicted = problem.external.predict(named(truth.params), problem.redshifts, truth.neutral)
    externals = [problem.external.remeasured(predicted, rng) for _ in range(mocks)]
    values = (
        None if data is None else rng.multivariate_normal(data.delta2, data.covariance, mocks).T
    )
    centred = replace(problem.external, galaxies=predicted.galaxies[0], depth=predicted.depth[0])
    noiseless = None if data is None else data.delta2[:, None]

    def typical(unit: Array) -> Array:
        return problem.score(problem.forward(space.from_unit(unit)), [centred], noiseless)[:, 0]

    _, broad = broad_posterior(typical, len(space.names), rng)
    unit, log_weights = broad.draw(COVERAGE_POINTS, rng)
    params = space.from_unit(unit)
    batches = np.array_split(params, len(params) // POINTS_AT_ONCE)
    scores = (
        np.concatenate(
            [problem.score(problem.forward(each), externals, values) for each in batches]
        ).T
        + log_weights
    )
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    bands = np.array([quantiles(params[:, space.columns], each) for each in weights])
    inside = (bands[:, 0] <= space.fixed[space.columns]) & (
        space.fixed[space.columns] <= bands[:, 2]
    )
    widths = np.median(bands[:, 2] - bands[:, 0], axis=0)
    return MockCoverage(
        coverage_68=dict(zip(space.names, inside.mean(axis=0), strict=True)),
        width_68=dict(zip(space.names, widths, strict=True)),
        least_effective_samples=min(map(effective_size, weights)),
    )


def pooled_coverage(runs: list[MockCoverage]) -> PooledCoverage:
    """Average the coverages and the intervals' widths over the sets of initial conditions."""
    names = runs[0].coverage_68
    held = {name: fmean(run.coverage_68[name] for run in runs) for name in names}
    return PooledCoverage(
        pooled_68=fmean(held.values()),
        coverage_68=held,
        width_68={name: fmean(run.width_68[name] for run in runs) for name in names},
        by_initial_conditions=runs,
    )
