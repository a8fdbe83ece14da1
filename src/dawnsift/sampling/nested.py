"""Nested sampling with nautilus."""

from pathlib import Path

import numpy as np
from nautilus import Sampler

from dawnsift.formats.atomic import atomic
from dawnsift.progress import Progress
from dawnsift.sampling.result import LogLikelihood, Result
from dawnsift.units import Array

REPORT_SECONDS = 20


def nested_sample(
    log_likelihood: LogLikelihood,
    size: int,
    seed: int,
    live_points: int = 300,
    effective_samples: int = 1000,
    checkpoint: Path | None = None,
) -> Result:
    """Sample the unit cube of `size` dimensions, resuming from the checkpoint if it exists."""

    def padded(points: Array) -> Array:  # nautilus needs two dimensions
        return log_likelihood(points[:, :size])

    sampler = Sampler(
        lambda unit: unit,
        padded,
        n_dim=max(size, 2),
        n_live=live_points,
        n_networks=1,
        vectorized=True,
        seed=seed,
        filepath=checkpoint,
    )
    sampler.filepath = None  # nautilus updates the file in place, where a kill could tear it
    progress = Progress()
    # The exploration's points shaped the bounds that weigh them, so they would bias the evidence.
    while not sampler.run(
        n_eff=effective_samples, discard_exploration=True, timeout=REPORT_SECONDS
    ):
        progress.say(f"nested sampling: {sampler.n_like} calls")
        if checkpoint:
            with atomic(checkpoint) as partial:
                sampler.write(partial)
    points, log_weights, log_like = sampler.posterior()
    weights = np.exp(log_weights)
    kept = weights > 1e-6 * weights.max()
    error = float(sampler.n_eff) ** -0.5
    return Result(
        sampler.log_z, error, points[kept, :size], weights[kept], log_like[kept], "nautilus"
    )
