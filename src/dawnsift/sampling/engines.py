"""The choice of sampler."""

from pathlib import Path

from dawnsift.progress import logger
from dawnsift.sampling.importance import NotConverged, importance_sample
from dawnsift.sampling.result import LogLikelihood, Result
from dawnsift.seeds import stream
from dawnsift.units import Settings


def sample(
    log_likelihood: LogLikelihood,
    size: int,
    settings: Settings,
    seed: int,
    checkpoint: Path | None = None,
) -> Result:
    """Sample the unit cube. Importance sampling hands over to nautilus where it is in doubt."""
    live, effective = settings["live_points"], settings["effective_samples"]
    if settings["engine"] == "importance":
        try:
            return importance_sample(log_likelihood, size, stream(seed), live, effective)
        except NotConverged as reason:
            logger.info(f"Handing over to nested sampling: {reason}.")
    from dawnsift.sampling.nested import nested_sample

    return nested_sample(log_likelihood, size, seed, live, effective, checkpoint)
