"""A sky through the beam into a Measurement Set.

OSKAR would take an hour over the pixels. It runs once a channel, so it does only the first, or with
--full the first six, and its time is scaled. Its start, timed on an empty sky, is not counted.
"""

import contextlib
import io
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import inputs
from dawnsift.imaging.dataset import Dataset
from dawnsift.programs import Program
from dawnsift.settings.running import OskarSettings
from dawnsift.telescope.oskar import Oskar
from dawnsift.telescope.simulate import simulate_sky
from timing import programs_clock, row, timed


def visibilities(path, channels):
    return np.hstack([chunk.vis[:channels] for chunk in Dataset([[path]]).chunks()])


def oskar_seconds(path, track, sky):
    with contextlib.redirect_stdout(io.StringIO()):
        oskar = Oskar(Program("oskar", OskarSettings()))
        return timed(lambda: oskar.simulate_sky(path, track, sky), programs_clock)[0]


def compare(name, track, sky, full):
    count = 6 if full else 1
    peer, peer_seconds = f"OSKAR, timed on {count} of {len(track.freq_hz)} channels", None
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs, empty = (Path(folder, f"{each}.ms") for each in ("ours", "theirs", "empty"))
        simulate_sky(
            empty, replace(track, samples=1, freq_hz=track.freq_hz[:1]), inputs.sources(track, 1)
        )
        shutil.rmtree(empty)  # that loaded the compiled kernels
        seconds, _ = timed(lambda: simulate_sky(ours, track, sky))
        if shutil.which("oskar_sim_interferometer"):
            some = replace(track, freq_hz=track.freq_hz[:count])
            spent = oskar_seconds(theirs, some, sky) - oskar_seconds(
                empty, some, inputs.sources(track, 0)
            )
            peer_seconds = spent * len(track.freq_hz) / count
            expected = visibilities(theirs, count)
            assert (visibilities(ours, count) - expected).std() < 2e-6 * expected.std()
    return row(name, seconds, peer, peer_seconds)


def rows(full):
    demo = inputs.track(max_baseline_m=None)  # as OSKAR computes every baseline
    yield compare("simulate_pixels", demo, inputs.pixels(demo), full)
    yield compare("simulate_catalogue", demo, inputs.sources(demo), full)
    wider = inputs.track("AA4", core_radius_m=700, max_baseline_m=None, time_samples=1)
    yield compare("simulate_pixels_large", wider, inputs.pixels(wider, 60), full)
    whole = inputs.track("AA4", core_radius_m=None, max_baseline_m=None, time_samples=1)
    yield compare("simulate_catalogue_large", whole, inputs.sources(whole, 5000), full)
