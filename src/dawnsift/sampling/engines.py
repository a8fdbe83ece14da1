"""The choice of sampler."""

from pathlib import Path

from dawnsift.errors import InputError
from dawnsift.progress import logger
from dawnsift.sampling.importance import NotConverged, importance_sample
from dawnsift.sampling.replay import Replay
from dawnsift.sampling.result import LogLikelihood, Result
from dawnsift.seeds import stream
from dawnsift.units import Settings


def sample(
    log_likelihood: LogLikelihood,
    size: int,
    settings: Settings,
    seed: int,
    checkpoints: Path | None = None,
) -> Result:
    """Sample the unit cube. Importance sampling hands over to nautilus where it is in doubt.

    A run resumes from what is in the folder `checkpoints`, which must be this problem's alone.
    """
    live, effective = settings["live_points"], settings["effective_samples"]
    if checkpoints:
        checkpoints.mkdir(parents=True, exist_ok=True)
    if settings["engine"] == "polychord":
        if checkpoints is None:
            raise InputError("PolyChord needs a folder for its checkpoints.")
        from dawnsift.sampling.polychord import polychord_sample

        return polychord_sample(log_likelihood, size, seed, live, checkpoints)
    if settings["engine"] == "importance":
        logged = Replay(log_likelihood, checkpoints / "replay") if checkpoints else log_likelihood
        try:
            return importance_sample(logged, size, stream(seed), live, effective)
        except NotConverged as reason:
            logger.info(f"Handing over to nested sampling: {reason}.")
    from dawnsift.sampling.nested import nested_sample

    checkpoint = checkpoints / "nautilus.h5" if checkpoints else None
    return nested_sample(log_likelihood, size, seed, live, effective, checkpoint)
