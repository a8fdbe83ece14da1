"""Nested sampling with nautilus."""

from pathlib import Path

import numpy as np
from nautilus import Sampler

from dawnsift.core.progress import Progress
from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.formats.atomic import atomic
from dawnsift.sampling.target import Target

REPORT_SECONDS = 10


def nested_sample(
    target: Target,
    seed: int,
    live_points: int,
    effective_samples: int,
    most_calls: int,
    checkpoint: Path | None = None,
) -> Result:
    """Sample a posterior on the unit cube with nautilus, resuming from any `checkpoint`."""
    size = target.size

    def padded(points: Array) -> Array:  # nautilus needs two dimensions
        return target.log_likelihood(points[:, :size])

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
    options = {"n_eff": effective_samples, "n_like_max": most_calls, "discard_exploration": True}
    while not (done := sampler.run(**options, timeout=REPORT_SECONDS)):
        progress.say(f"nested sampling: {sampler.n_like} calls")
        if sampler.n_like >= most_calls:
            sampler.discard_exploration = False  # there may be no other points yet
            break
        if checkpoint:
            with atomic(checkpoint) as partial:
                sampler.write(partial)
    points, log_weights, log_like = sampler.posterior()
    weights = np.exp(log_weights)
    kept = weights > 1e-6 * weights.max()
    error = float(sampler.n_eff) ** -0.5
    return Result(
        sampler.log_z,
        error,
        points[kept, :size],
        weights[kept],
        log_like[kept],
        "nautilus",
        stopped_after=None if done else sampler.n_like,
    )
