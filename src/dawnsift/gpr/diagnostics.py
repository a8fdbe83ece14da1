"""Whether a fit can be believed: its sampling, its priors' edges, and what it leaves in the data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from dawnsift.gpr.fisher import NOISE_SIGMAS, noise_factor
from dawnsift.gpr.model import Model
from dawnsift.gpr.residuals import Residuals
from dawnsift.gpr.specification import is_variance
from dawnsift.sampling.result import Result

FEWEST_SAMPLES = 100
LARGEST_LOG_Z_ERROR = 0.5
NEAR_EDGE = 0.15
# Zero is as far as these can go, so a posterior there is not cut short.
ENDS_AT_ZERO = {"wedge_angle_rad", "wedge_buffer_us", "length_index", "spread", "anisotropy"}


def at_edge(model: Model, fitted: Result) -> Iterator[str]:
    """The parameters whose posterior gathers at an end of the prior, and reaches it.

    A variance at its floor only says that the data do not need the component.
    """
    unit = model.to_unit(fitted.samples)
    for name, ((_, key), prior), own in zip(model.names, model.priors.items(), unit.T, strict=True):
        floor = is_variance(key) or (key in ENDS_AT_ZERO and prior.a == 0)
        for distance in [1 - own] if floor else [own, 1 - own]:
            low, median = np.quantile(
                distance, [0.05, 0.5], weights=fitted.weights, method="inverted_cdf"
            )
            if prior.kind != "normal" and median < NEAR_EDGE and low < NEAR_EDGE * median:
                yield name


def diagnose(model: Model, fitted: Result) -> dict[str, Any]:
    """`faults` has a sentence for each thing that is wrong."""
    samples, residuals = fitted.effective_samples, Residuals.of(model, fitted.best)
    converged = samples >= FEWEST_SAMPLES and fitted.log_z_err <= LARGEST_LOG_Z_ERROR
    edges = list(at_edge(model, fitted))
    faults = [] if converged else ["The sampler has too few samples, or too rough an evidence."]
    faults += [f"The posterior of {name} is at the edge of its prior." for name in edges]
    noise, sigmas = noise_factor(model, fitted.best)
    if abs(sigmas) > NOISE_SIGMAS:
        faults.append(f"The noise's variance is {noise:.2f} times that expected.")
    return {
        "converged": converged,
        "effective_samples": samples,
        "at_edge": edges,
        "baseline": model.data.baseline,
        "delay_us": residuals.delay_us,
        "residual_power": residuals.power,
        "tested": residuals.tested,
        "noise_level": noise,
        "faults": [*faults, *residuals.faults()],
    }
