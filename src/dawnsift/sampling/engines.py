"""The choice of sampler."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dawnsift.core.result import Result
from dawnsift.core.seeds import digest, file_digest, stream
from dawnsift.errors import InputError
from dawnsift.sampling import hamiltonian
from dawnsift.sampling.quadrature import quadrature
from dawnsift.sampling.replay import replayed
from dawnsift.sampling.target import Target
from dawnsift.settings.gpr import SamplerSettings
from dawnsift.settings.plain import plain

# The default bound on a nested sampler's calls of the likelihood.
MOST_CALLS = {"nautilus": 5_000_000, "polychord": 500_000_000}


@contextmanager
def checkpoints(
    record: str, task: object, inputs: list[str], removes: bool = True
) -> Iterator[Path]:
    """Yield a path for a job's checkpoints, which outlast a kill or an error but not a success.

    The folder is beside the job's output, `record`. Its name is a digest of the task and of the
    input files' bytes, so that checkpoints of other data or priors are never used. Of several MPI
    ranks, only one `removes` it.
    """
    folder = Path(record).with_name("checkpoints")
    yield folder / digest(plain(task), [file_digest(path) for path in inputs])
    if removes:
        shutil.rmtree(folder)


def sample(
    target: Target, settings: SamplerSettings, seed: int, folder: Path | None = None
) -> Result:
    """Sample a posterior on the unit cube, with the sampler that the settings choose.

    Parameters
    ----------
    target : Target
    settings : SamplerSettings
    seed : int
    folder : Path, optional
        Where checkpoints are kept, which PolyChord requires. A run resumes from what is there, so
        the folder must be this problem's alone.

    Returns
    -------
    Result
        Its samples are points of the unit cube.
    """
    engine, live, effective = settings.engine, settings.live_points, settings.effective_samples
    most_calls = settings.max_calls or MOST_CALLS.get(engine, hamiltonian.MOST_CALLS)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    if engine == "polychord":
        if folder is None:
            raise InputError("PolyChord needs a folder for its checkpoints.")
        from dawnsift.sampling.polychord import polychord_sample

        return polychord_sample(target.log_likelihood, target.size, seed, live, folder, most_calls)
    if engine == "nautilus":
        from dawnsift.sampling.nested import nested_sample

        checkpoint = folder / "nautilus.h5" if folder else None
        return nested_sample(target, seed, live, effective, most_calls, checkpoint)
    logged = replayed(target, folder / "replay") if folder else target
    if engine == "grid":
        return quadrature(logged.log_likelihood)
    return hamiltonian.hamiltonian_sample(logged, stream(seed), effective, live, most_calls)[0]
