"""The embedded simulator against OSKAR's own output."""

import configparser
import tarfile

import numpy as np
import pytest

from dawnsift.core.array import Telescope
from dawnsift.core.catalogue import Catalogue
from dawnsift.core.coordinates import complete_lmn
from dawnsift.core.observation import Observation
from dawnsift.core.units import ARCSEC
from dawnsift.formats.measurement_set import read_axes, read_rows
from dawnsift.telescope.beam import beam_power
from dawnsift.telescope.predict_catalogue import CataloguePredictor
from dawnsift.telescope.simulate import simulate_sky
from support import REFERENCE

FOLDER = REFERENCE / "oskar"


def observation_of(run):
    ini = configparser.ConfigParser()
    ini.read(FOLDER / f"{run}.ini")
    track, model = ini["observation"], FOLDER / ini["telescope"]["input_directory"]
    telescope = Telescope(
        *np.radians(np.loadtxt(model / "position.txt")[:2]),
        np.loadtxt(model / "layout.txt"),
        np.loadtxt(model / "station000" / "layout.txt")[:, :2],
        ini["telescope"]["aperture_array/element_pattern/functional_type"].lower(),
    )
    steps = np.arange(track.getint("num_channels")) * track.getfloat("frequency_inc_hz")
    bandwidth = ini.getfloat("interferometer", "channel_bandwidth_hz", fallback=0)
    return Observation(
        telescope,
        tuple(np.radians([track.getfloat(f"phase_centre_{axis}_deg") for axis in ("ra", "dec")])),
        track.getfloat("start_time_utc"),
        track.getfloat("length"),
        track.getint("num_time_steps"),
        track.getfloat("start_frequency_hz") + steps,
        channel_hz=bandwidth or 1.0,
        smearing=bandwidth > 0,
    )


def reference_sky():
    rows = np.loadtxt(FOLDER / "sky.osm")
    shape = rows[:, 9:12] * [ARCSEC, ARCSEC, np.pi / 180]
    return Catalogue.power_laws(*np.radians(rows[:, :2].T), *rows[:, [2, 6, 7]].T, shape)


def relative_error(ours, theirs):
    return np.abs(ours - theirs).max() / np.sqrt(np.mean(np.abs(theirs) ** 2))


@pytest.mark.parametrize("run", ["isotropic", "dipole", "smeared"])
def test_visibilities(run):
    observation, theirs = observation_of(run), np.load(FOLDER / f"{run}.npz")
    predict = CataloguePredictor(observation, reference_sky(), dtype=np.complex128)
    times = observation.times_mjd
    np.testing.assert_allclose(times, theirs["time_mjd_utc"], rtol=0, atol=1e-9)
    np.testing.assert_array_equal(observation.baselines, [theirs["antenna1"], theirs["antenna2"]])
    np.testing.assert_allclose([observation.uvw(t) for t in times], theirs["uvw_m"], atol=1e-5)
    assert relative_error(np.array([predict(t) for t in times]), theirs["vis"]) < 1e-6


def test_beam():
    observation, theirs = observation_of("beam"), np.load(FOLDER / "beam.npz")
    lmn = complete_lmn(*np.meshgrid(theirs["l"], theirs["m"])).reshape(-1, 3)
    ours = np.array([beam_power(observation, mjd, lmn) for mjd in observation.times_mjd])
    np.testing.assert_allclose(ours.reshape(theirs["power"].shape), theirs["power"], atol=1e-6)


def test_measurement_set(tmp_path):
    with tarfile.open(FOLDER / "isotropic.ms.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    theirs, ours = next(tmp_path.glob("*.ms")), tmp_path / "ours.ms"
    simulate_sky(ours, observation_of("isotropic"), reference_sky())
    freq, centre, rows = read_axes(theirs)
    np.testing.assert_equal(read_axes(ours), (freq, centre, rows))
    for column, tolerance in {"ANTENNA1": 1e-9, "TIME": 1e-12, "UVW": 1e-6, "DATA": 1e-5}.items():
        both = (read_rows(path, column, 0, rows) for path in (ours, theirs))
        assert relative_error(*both) < tolerance, column
