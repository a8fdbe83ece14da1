"""The dirty and PSF cubes of a Measurement Set. WSClean makes both in one run."""

import contextlib
import io
import shutil
import tempfile
from pathlib import Path

import inputs
from dawnsift.imaging import embedded
from dawnsift.imaging.dataset import Dataset
from dawnsift.imaging.wsclean import WSClean, read_output
from dawnsift.programs import Program
from dawnsift.settings.imaging import ImageSettings
from dawnsift.settings.running import ProgramSettings
from dawnsift.telescope.simulate import simulate_sky
from timing import programs_clock, row, timed


def wsclean(path, settings):
    data = Dataset([[path]])
    flags = ["-channels-out", len(data.freq_hz), "-no-fit-beam", "-make-psf"]
    with (
        contextlib.redirect_stdout(io.StringIO()),
        WSClean(Program("wsclean", ProgramSettings()), path).run(data, settings, flags) as folder,
    ):
        return [read_output(folder, kind) for kind in ("dirty", "psf")]


def compare(name, track, settings, with_peer):
    peer_seconds = None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sky.ms")
        simulate_sky(path, track, inputs.sources(track, 50))
        seconds, ours = timed(
            lambda: [embedded.image(Dataset([[path]]), settings, psf) for psf in (False, True)]
        )
        if with_peer and shutil.which("wsclean"):
            peer_seconds, theirs = timed(lambda: wsclean(path, settings), programs_clock)
            for mine, expected in zip(ours, theirs, strict=True):
                assert abs(mine.data - expected.data).max() < 1e-4 * expected.data.max()
    return row(name, seconds, "WSClean with its w-gridder", peer_seconds)


def rows(full):
    yield compare("image", inputs.track(), ImageSettings(128, 240), True)
    larger = inputs.track("AA4", core_radius_m=None, max_baseline_m=900, time_samples=16)
    yield compare("image_large", larger, ImageSettings(256, 120), full)
