"""The choice of sampler."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dawnsift.errors import InputError
from dawnsift.progress import logger
from dawnsift.sampling.importance import importance_sample
from dawnsift.sampling.quadrature import quadrature
from dawnsift.sampling.replay import Replay
from dawnsift.sampling.result import LogLikelihood, Result
from dawnsift.sampling.weights import NotConverged
from dawnsift.seeds import digest, file_digest, stream
from dawnsift.units import Settings


@contextmanager
def checkpoints(
    record: str, task: Settings, inputs: list[str], removes: bool = True
) -> Iterator[Path]:
    """A folder beside a job's output, which outlasts a kill or an error but not a success.

    Its name is a digest of the task and of the inputs' bytes, so that checkpoints of other data or
    priors are never used. Of several MPI ranks, only one `removes` it.
    """
    folder = Path(record).with_name("checkpoints")
    yield folder / digest(task, [file_digest(path) for path in inputs])
    if removes:
        shutil.rmtree(folder)


def sample(
    log_likelihood: LogLikelihood,
    size: int,
    settings: Settings,
    seed: int,
    folder: Path | None = None,
) -> Result:
    """Sample the unit cube. Importance sampling hands over to nautilus where it is in doubt.

    A run resumes from what is in `folder`, which must be this problem's alone.
    """
    live, effective = settings["live_points"], settings["effective_samples"]
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    if settings["engine"] == "polychord":
        if folder is None:
            raise InputError("PolyChord needs a folder for its checkpoints.")
        from dawnsift.sampling.polychord import polychord_sample

        return polychord_sample(log_likelihood, size, seed, live, folder)
    logged = Replay(log_likelihood, folder / "replay") if folder else log_likelihood
    if settings["engine"] == "grid":
        return quadrature(logged)
    if settings["engine"] == "importance":
        try:
            return importance_sample(logged, size, stream(seed), live, effective)
        except NotConverged as reason:
            logger.info(f"Handing over to nested sampling: {reason}.")
    from dawnsift.sampling.nested import nested_sample

    checkpoint = folder / "nautilus.h5" if folder else None
    return nested_sample(log_likelihood, size, seed, live, effective, checkpoint)
