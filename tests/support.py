"""Small inputs that many tests share."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import yaml

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.coordinates import to_radec
from dawnsift.core.cube import VisibilityCube
from dawnsift.gpr.vae.decoder import Decoder
from dawnsift.imaging.dataset import Dataset
from dawnsift.settings.reading import load_settings
from dawnsift.telescope.schedule import central_snapshot, main_track
from dawnsift.telescope.simulate import simulate_sky

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = Path(os.environ.get("DAWNSIFT_REFERENCE", ROOT / "tests" / "reference" / "data"))
DATA = Path(os.environ.get("DAWNSIFT_DATA", ROOT.parent / "shared" / "data"))
RELEASED = ROOT / "tests" / "released" / "6791d5a"
POLYCHORD = os.environ.get("DAWNSIFT_POLYCHORD_PYTHON")
needs_polychord = pytest.mark.skipif(not POLYCHORD, reason="DAWNSIFT_POLYCHORD_PYTHON is not set")
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="DAWNSIFT_DATA holds no real data")


def needs_program(name):
    return pytest.mark.skipif(not shutil.which(name), reason=f"{name} is not on PATH")


def released_example(page):
    """The Python that a page of the released docs showed."""
    text = (RELEASED / "examples.md").read_text()
    return re.search(f"## {page}\n\n```python\n(.*?)```", text, re.S)[1]


def workflow(folder, *arguments, overlay=None, fails=False, tiny=True):
    """Run the workflow on the tiny config, as a user would, and give what it printed."""
    folder.mkdir(exist_ok=True)
    (folder / "overlay.yaml").write_text(yaml.safe_dump({"seed": 1} | (overlay or {})))
    configs = ["--configfile", *[ROOT / "tests/workflow/tiny.yaml"] * tiny, "overlay.yaml"]
    done = subprocess.run(
        [sys.executable, "-m", "dawnsift", "run", *arguments, *configs],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert bool(done.returncode) == fails, done.stdout[-6000:]
    return done.stdout


def planned(dry_run):
    """The number of jobs of each rule in a dry run's output."""
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", dry_run, re.M)}


def rms(dataset):
    return np.sqrt(np.mean([np.mean(np.abs(chunk.vis) ** 2) for chunk in dataset.chunks()]))


def config(**changes):
    """The demo's settings, with some changed as a config file would change them."""
    return load_settings(changes)


def snapshot_of(**changes):
    settings = config(**changes)
    return central_snapshot(settings.track_setup, settings.snapshot)


def observation(channels=4, every=3, **changes):
    """A short track with some of the core's stations."""
    setup = config(observation={"time_samples": 2}).track_setup
    track = main_track(replace(setup, band=replace(setup.band, channels=channels)))
    stations = replace(track.telescope, stations=track.telescope.stations[::every])
    return replace(track, telescope=stations, **changes)


def sources_at(centre, l, m, flux=1.0, index=0.0, shape=None):
    ra, dec = to_radec(np.atleast_1d(l), np.atleast_1d(m), centre)
    flux, index = (np.broadcast_to(value, ra.shape).astype(float) for value in (flux, index))
    return Catalogue.power_laws(ra, dec, flux, 122e6, index, shape)


def observed(path, track, sky, beam=False):
    simulate_sky(path, track, sky, beam)
    return Dataset([[path]])


def uv_cells(field=0.07, low=50, high=150):
    u, v = np.meshgrid(*[np.arange(-20, 21) / field] * 2)
    kept = (np.hypot(u, v) >= low) & (np.hypot(u, v) <= high) & ((v > 0) | ((v == 0) & (u > 0)))
    return u[kept], v[kept]


def gaussian_cube(rng, covariance, freq_hz, noise_variance):
    """A cube whose real and imaginary columns are draws of one covariance, plus noise."""
    u, v = uv_cells()
    noise = np.broadcast_to(np.reshape(noise_variance, (-1, 1)), (len(freq_hz), len(u)))
    values, axes = np.linalg.eigh(covariance + np.diag(noise[:, 0]))
    parts = axes * np.sqrt(values.clip(0)) @ rng.standard_normal((2, len(freq_hz), len(u)))
    return VisibilityCube(parts[0] + 1j * parts[1], noise, freq_hz, u, v, 0.07)


def random_decoder(rng):
    widths = [2, 20, 20, 20, 12]
    layers = [(rng.normal(0, a**-0.5, (a, b)), rng.normal(0, 0.1, b)) for a, b in pairwise(widths)]
    return Decoder(np.geomspace(0.04, 0.7, 12), layers)
