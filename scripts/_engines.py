"""The engines that a job's settings choose, and the visibilities that it makes or reads."""

from pathlib import Path

from _job import job, params
from _settings import settings

from dawnsift.core.observation import Observation
from dawnsift.imaging.dataset import Dataset
from dawnsift.imaging.engine import Imager
from dawnsift.programs import Program
from dawnsift.telescope.engine import Simulator
from dawnsift.telescope.schedule import central_snapshot, channel_block, main_track


def simulator() -> Simulator:
    """The engine that `engines.visibilities` names."""
    if settings.engines.visibilities == "oskar":
        from dawnsift.telescope.oskar import Oskar

        return Oskar(Program("oskar", settings.programs.oskar), job.threads)
    from dawnsift.telescope import simulate

    return simulate


def imager() -> Imager:
    """The engine that `engines.imaging` names."""
    if settings.engines.imaging == "wsclean":
        from dawnsift.imaging.wsclean import WSClean

        program = Program("wsclean", settings.programs.wsclean)
        return WSClean(program, job.output[0], job.threads, job.resources.mem_mb)
    from dawnsift.imaging import embedded

    return embedded


def observation() -> Observation:
    """The job's block of `channels` of the track or, if it has none, the snapshot."""
    if params.channels is None:
        return central_snapshot(settings.track_setup, settings.snapshot)
    return channel_block(main_track(settings.track_setup), *params.channels)


def dataset() -> Dataset:
    """The sum of the job's `added` Measurement Sets, less its `subtracted` ones."""

    def by_component(paths: list[str]) -> list[list[str]]:
        folders = dict.fromkeys(Path(path).parent for path in paths)
        return [[path for path in paths if Path(path).parent == folder] for folder in folders]

    return Dataset(by_component(job.input.added), by_component(job.input.subtracted))
