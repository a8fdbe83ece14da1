"""Whether a fit can be believed: its sampling, its priors' edges, and its residuals."""

from collections.abc import Iterator

import numpy as np

from dawnsift.core.result import Result
from dawnsift.gpr.checks.residuals import Residuals
from dawnsift.gpr.fisher import NOISE_SIGMAS, noise_level
from dawnsift.gpr.model import Model
from dawnsift.gpr.results import Diagnostics

FEWEST_SAMPLES = 100
LARGEST_LOG_Z_ERROR = 0.5
NEAR_EDGE = 0.15


def at_edge(model: Model, fitted: Result) -> Iterator[str]:
    """The parameters whose posterior gathers at an end of the prior, and reaches it.

    An end does not count if the kernel reaches its limit there, as it does at no variance.
    """
    unit = model.to_unit(fitted.samples)
    for name, free, own in zip(model.names, model.free, unit.T, strict=True):
        floor = model.kernels[free.component].reaches_its_limit(free.parameter, free.prior.lowest)
        ceiling = free.prior.highest == free.parameter.at_most
        for distance in [own] * (not floor) + [1 - own] * (not ceiling):
            low, median = np.quantile(
                distance, [0.05, 0.5], weights=fitted.weights, method="inverted_cdf"
            )
            if not free.prior.normal and median < NEAR_EDGE and low < NEAR_EDGE * median:
                yield name


def stopped(fitted: Result) -> str:
    """The message for a fit that reached its bound on likelihood calls before it converged."""
    return (
        f"The sampler stopped at its bound, after {fitted.stopped_after:,} calls of the likelihood, "
        f"with {fitted.effective_samples:.0f} effective samples and an error of "
        f"{fitted.log_z_err:.2g} in ln Z. Raise gpr.sampler.max_calls, or simplify the model."
    )


def diagnose(model: Model, fitted: Result) -> Diagnostics:
    """Check a fit's sampling, the edges of its priors, its noise level and its residuals."""
    samples, residuals = fitted.effective_samples, Residuals.of_mean(model, fitted.best)
    converged = samples >= FEWEST_SAMPLES and fitted.log_z_err <= LARGEST_LOG_Z_ERROR
    faults = [] if converged else ["The sampler has too few samples, or too rough an evidence."]
    if fitted.stopped_after:
        converged, faults = False, [stopped(fitted)]
    edges = list(at_edge(model, fitted))
    faults += [f"The posterior of {name} is at the edge of its prior." for name in edges]
    noise = noise_level(model, fitted.best)
    if abs(noise.sigmas_from_model) > NOISE_SIGMAS:
        faults.append(f"The noise's variance is {noise.factor:.2f} times that expected.")
    faults += residuals.faults("The data")
    if model.data.night_count > 1:
        faults += Residuals.of_differences(model, fitted.best).faults("The nights' differences")
    return Diagnostics(
        converged=converged,
        effective_samples=samples,
        at_edge=edges,
        baseline=model.data.axes.baseline,
        delay_us=residuals.delay_us,
        residual_power=residuals.power,
        tested=residuals.tested,
        noise_level=noise.factor,
        noise_level_error=noise.error,
        faults=faults,
    )
