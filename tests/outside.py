"""A user's files, as outside tools write them: pyuvdata, WSClean and ps_eor."""

import os
import subprocess
import warnings
from functools import cache

import numpy as np
import pytest
from astropy.coordinates import EarthLocation

import dawnsift
from dawnsift.core.units import LIGHT_SPEED
from dawnsift.ingest.images import stack
from dawnsift.ingest.visibility_files import open_file
from dawnsift.planning.runs import plan_runs
from dawnsift.settings.data import NightSettings
from dawnsift.settings.plain import overlaid, plain
from dawnsift.telescope.layouts import build_telescope
from support import config

PS_EOR = os.environ.get("DAWNSIFT_PS_EOR_PYTHON")
needs_ps_eor = pytest.mark.skipif(not PS_EOR, reason="DAWNSIFT_PS_EOR_PYTHON is not set")

FREQ = 122e6 + 2.5e5 * np.arange(24)
CENTRE = (0.3, np.radians(-30))
NOISE_JY = 0.1  # of a correlation's real part
SETTINGS = {
    "cube": {"min_baseline": 30, "max_baseline": 110, "bin_width": 40},
    "imaging": {"natural": {"size": 64, "pixel_arcsec": 480}},
    "gpr": {"fit": ["analytic"], "sampler": {"live_points": 150, "effective_samples": 300}},
}


@cache
def _empty(every):
    from pyuvdata import Telescope as Array
    from pyuvdata import UVData

    ska = build_telescope(config().telescope).core(170)
    positions = dict(enumerate(ska.offsets_ecef[::every]))
    site = EarthLocation.from_geodetic(*np.degrees([ska.longitude, ska.latitude]), 0)
    array = Array.new(
        "test", site, positions, instrument="test", mount_type="phased", update_from_known=False
    )
    made = UVData.new(
        freq_array=FREQ,
        polarization_array=np.array([-5, -6, -7, -8]),  # XX, YY, XY, YX
        times=2459479.22 + np.array([-3600, -3590, 3600, 3610]) / 86400,
        telescope=array,
        integration_time=10.0,
        vis_units="Jy",
        empty=True,
    )
    made.phase(ra=CENTRE[0], dec=CENTRE[1], cat_name="field")
    return made


def uvdata(l, m, flux, noise_jy=NOISE_JY, seed=1, every=2):
    """Unpolarised points of flux [channel, source], with autocorrelations, in two pairs of times."""
    with warnings.catch_warnings(action="ignore"):
        made = _empty(every).copy()
    path = made.uvw_array @ np.array([l, m, np.sqrt(1 - np.square(l) - np.square(m)) - 1])
    for channel, fluxes in enumerate(np.broadcast_to(flux, (len(FREQ), len(l)))):
        sky = np.exp(2j * np.pi * FREQ[channel] / LIGHT_SPEED * path) @ fluxes
        made.data_array[:, channel, :2] = sky[:, None]
    noise = np.random.default_rng(seed).normal(0, noise_jy, (*made.data_array.shape, 2)) @ [1, 1j]
    made.data_array += noise * (made.ant_1_array != made.ant_2_array)[:, None, None]
    return made


def field(seed=1, noise_jy=NOISE_JY):
    """Ten smooth sources, and thirty whose flux varies at random from channel to channel."""
    rng = np.random.default_rng(0)
    smooth = rng.uniform(0.1, 0.5, 10) * (FREQ[:, None] / 122e6) ** rng.normal(-0.8, 0.2, 10)
    flux = np.c_[smooth, rng.normal(0, 0.006, (len(FREQ), 30))]
    return uvdata(*rng.uniform(-0.03, 0.03, (2, 40)), flux, noise_jy, seed)


def written(made, path):
    with warnings.catch_warnings(action="ignore"):
        getattr(made, f"write_{path.suffix[1:]}")(str(path), run_check=False)
    return str(path)


def wsclean(ms, name, *flags):
    """Natural images and PSFs of each channel, as name-0000-I-dirty.fits and the like."""
    line = "wsclean -j 1 -size 64 64 -scale 480asec -weight natural -make-psf -no-small-inversion"
    line += " -use-wgridder -no-update-model-required -no-reorder"
    subprocess.run(
        [*line.split(), *map(str, flags), "-name", name, ms], check=True, capture_output=True
    )


def ps_eor(code, folder):
    """Run some lines that have ps_eor's `datacube`, and give what they print."""
    start = "from glob import glob; import numpy as np; from ps_eor import datacube\n"
    done = subprocess.run([PS_EOR, "-c", start + code], cwd=folder, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stdout


def settings(overlay=SETTINGS, **data):
    """The checked settings of the first band."""
    open_file.cache_clear()
    stack.cache_clear()
    return plan_runs(config(**overlay, data=data))[0]


def cube(overlay=SETTINGS, beam=None, **night):
    """The cube that a run would fit."""
    shared = {key: night.pop(key) for key in night.keys() - plain(NightSettings()).keys()}
    return dawnsift.read_nights([night], beam, overlaid(overlay, {"data": shared}))
