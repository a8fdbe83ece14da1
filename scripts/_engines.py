"""The engine that a job's params choose, and the visibilities that its inputs name."""

from pathlib import Path
from typing import Any

from _job import job

from dawnsift.imaging.dataset import Dataset
from dawnsift.programs import Program


def simulator() -> Any:
    """Whatever has this job's `simulate_sky`, `simulate_noise` and `beam_image`."""
    if job.params.engine == "oskar":
        from dawnsift.telescope.oskar import Oskar

        return Oskar(Program("oskar", job.config["programs"]["oskar"]), job.threads)
    from dawnsift.telescope import simulate

    return simulate


def imager() -> Any:
    """Whatever has this job's `image` and `clean`."""
    if job.params.engine == "wsclean":
        from dawnsift.imaging.wsclean import WSClean

        program = Program("wsclean", job.config["programs"]["wsclean"])
        return WSClean(program, job.output[0], job.threads, job.resources.mem_mb)
    from dawnsift.imaging import embedded

    return embedded


def dataset() -> Dataset:
    """The sum of the job's `added` Measurement Sets, less its `subtracted` ones."""

    def by_component(paths: list[str]) -> list[list[str]]:
        folders = dict.fromkeys(Path(path).parent for path in paths)
        return [[path for path in paths if Path(path).parent == folder] for folder in folders]

    return Dataset(by_component(job.input.added), by_component(job.input.subtracted))
