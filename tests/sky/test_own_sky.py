"""A user's own catalogue, telescope and signal, for a simulation."""

import shutil

import numpy as np
import pytest
from astropy.coordinates import EarthLocation

from dawnsift.core import cosmology
from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.observation import Observation
from dawnsift.core.units import ARCSEC
from dawnsift.errors import InputError
from dawnsift.formats.fits_image import write_image
from dawnsift.formats.survey import read_survey
from dawnsift.planning.runs import checked_run
from dawnsift.planning.stand_ins import stand_ins
from dawnsift.settings.plain import plain
from dawnsift.sky.own_signal import read_signal
from dawnsift.sky.sources import split_sky
from dawnsift.telescope.layouts import build_telescope
from dawnsift.telescope.noise import noise_rms_jy
from dawnsift.telescope.predict_catalogue import CataloguePredictor
from dawnsift.telescope.schedule import main_track
from support import REFERENCE, config, observation

BOX = config().lightcone.box(PLANCK_2018)
OSKAR = REFERENCE / "oskar"
WSCLEAN = (
    "Format = Name, Type, Ra, Dec, I, SpectralIndex, LogarithmicSI, ReferenceFrequency='1e8', "
    "MajorAxis, MinorAxis, Orientation\ns0,GAUSSIAN,01:00:00.0,-30.30.00.0,2,[-0.7],true,,120,60,30\n"
)
LOFAR = (
    "# (Name, Type, Patch, Ra, Dec, I, Q, U, V, MajorAxis, MinorAxis, Orientation, "
    "ReferenceFrequency='1e8', SpectralIndex='[]') = format\n, , one, 01:00:00, -30.30.00\n"
    "s0, GAUSSIAN, one, 01:00:00, -30.30.00, 2, 0, 0, 0, 120, 60, 30, , [-0.7, 0]\n"
)


def telescope(folder, **changes):
    return config(telescope={"layout": str(folder)} | changes)


def test_oskars_folder_and_sky_give_oskars_visibilities():
    theirs = np.load(OSKAR / "dipole.npz")
    times, freq = theirs["time_mjd_utc"], theirs["freq_hz"]
    own = build_telescope(telescope(OSKAR / "telescope.tm").telescope)
    track = Observation(own, tuple(np.radians(theirs["phase_centre_deg"])), 0, 1, 1, freq, 1e5)
    made = CataloguePredictor(track, read_survey(OSKAR / "sky.osm"), dtype=complex)(times[0])
    np.testing.assert_allclose(made, theirs["vis"][0], atol=1e-4 * theirs["vis"].std())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", WSCLEAN),
        ("a.txt", "\ufeff\r\n" + WSCLEAN.replace("\n", "\r\n")),
        ("a.skymodel", LOFAR),
        ("a.osm", "# one source\n15, -30.5, 2, 0, 0, 0, 1e8, -0.7, 0, 120, 60, 30\n"),
        ("a.osm", "15\t-30.5 2 0 0 0 1e8 -0.7 120 60 30 # the older form\n"),
    ],
)
def test_source_lists(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    sky = read_survey(tmp_path / name)
    np.testing.assert_allclose(np.degrees([sky.ra, sky.dec]), [[15], [-30.5]])
    np.testing.assert_allclose(sky.flux_at(np.array([2e8])), [[2 * 2**-0.7]])
    np.testing.assert_allclose(sky.shape, [[120 * ARCSEC, 60 * ARCSEC, np.pi / 6]])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", WSCLEAN.replace(",2,", ",,"), "line 2: the column 'i' is missing"),
        ("a.txt", WSCLEAN.replace("01:00:00.0", "15.0"), "line 2: '15.0' is not hh:mm:ss.s"),
        ("a.txt", WSCLEAN.splitlines()[0], " has no source"),
        ("a.txt", WSCLEAN.replace("SpectralIndex", "Alpha"), "line 1: 'alpha' is not a column"),
        ("a.osm", "15 -30.5\n", "line 1: OSKAR's form is 3 to 12 numbers"),
        ("a.osm", "15,5 -30,5 2,1\n", "line 1: OSKAR's form is"),
    ],
)
def test_bad_source_lists(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_survey(tmp_path / name)


def test_outer_source_with_an_ordinary_polynomial_is_dimmed_at_every_frequency(tmp_path):
    (tmp_path / "a.txt").write_text(WSCLEAN.replace("true", "false"))
    sky, freq = read_survey(tmp_path / "a.txt"), np.array([1e8, 1.5e8])
    outer = split_sky(sky, observation(), 0.07, config().sky.sources)
    np.testing.assert_allclose(outer.flux_at(freq), 1e-3 * sky.flux_at(freq))


@pytest.mark.parametrize("form", ["ecef", "wgs84"])
def test_other_layouts_and_stations_of_tiles(tmp_path, form):
    folder = shutil.copytree(
        OSKAR / "telescope.tm", tmp_path / "a.tm", copy_function=shutil.copyfile
    )
    plain = build_telescope(telescope(folder).telescope)
    places = EarthLocation.from_geocentric(*(plain.site_ecef + plain.offsets_ecef).T, unit="m")
    columns = places.to_geocentric() if form == "ecef" else places.to_geodetic()
    (folder / "layout.txt").unlink()
    np.savetxt(
        folder / f"layout_{form}.txt", np.transpose([c.value for c in columns]), delimiter=","
    )
    (folder / "station000" / "tile").mkdir()
    (folder / "station000" / "tile" / "layout.txt").write_text("-1 0\n1 0\n")
    made = build_telescope(telescope(folder).telescope)
    np.testing.assert_allclose(made.stations, plain.stations, atol=1e-5)
    np.testing.assert_allclose(made.antennas[1::2], plain.antennas + np.array([1, 0]))


def test_own_telescope_sets_the_site_and_the_noise_and_reruns_when_it_changes(tmp_path):
    folder = shutil.copytree(
        OSKAR / "telescope.tm", tmp_path / "a.tm", copy_function=shutil.copyfile
    )
    first = checked_run(telescope(folder, sefd_jy=4000))
    assert any("a.tm" in sentence for sentence in stand_ins(first))
    seconds = 1000 * 3600 / first.observation.time_samples
    np.testing.assert_allclose(
        noise_rms_jy(main_track(first.track_setup)), 4000 / np.sqrt(2e5 * seconds)
    )
    (folder / "position.txt").write_text("116, -27\n")
    assert checked_run(telescope(folder, sefd_jy=4000)).telescope_digest != first.telescope_digest
    (folder / "position.txt").write_text("6.87, 62.9\n")
    with pytest.raises(InputError, match="below the horizon"):
        checked_run(telescope(folder))
    with pytest.raises(InputError, match="is not SKA1, AA4, AAstar or an OSKAR telescope folder"):
        checked_run(telescope(tmp_path))


def wave(l, m, freq_hz, side):
    return 1 + np.cos(2 * np.pi * ((3 * l - 2 * m) / side + freq_hz[:, None, None] / 9e6))


def test_fits_signal_is_put_on_the_runs_pixels_and_channels(tmp_path):
    theirs, freq = Grid(40, 0.002, (1, 0.2)), 136e6 - 2e5 * np.arange(80)
    write_image(tmp_path / "a.fits", ImageCube(wave(*theirs.lm, freq, 0.08), freq, theirs, "K"))
    run = checked_run(config(sky={"signal": str(tmp_path / "a.fits")}))
    assert not any("lightcone" in sentence for sentence in stand_ins(run))
    grid, ours = Grid(64, 0.0015, (0, -0.5)), run.band.freq_hz
    sky = read_signal(run.sky.signal, BOX, grid, ours, 0.04)
    np.testing.assert_allclose(sky.data, wave(*grid.lm, ours, 0.08) * grid.within(0.04), atol=1e-4)
    for changes, message in [
        ({"band": {"start_mhz": 130}}, r"a\.fits has 80 slices from 120.2 to 136 MHz"),
        ({"cube": {"field_deg": 5}}, r"a\.fits spans 4.58 degrees"),
    ]:
        with pytest.raises(InputError, match=message):
            checked_run(config(sky=plain(run.sky), **changes))


def test_comoving_signal_is_centred_on_the_band(tmp_path):
    np.save(tmp_path / "a.npy", np.broadcast_to(10.0 * (np.arange(31) - 15), (70, 70, 31)))
    freq = checked_run(config(sky={"signal": str(tmp_path / "a.npy")})).band.freq_hz
    sky = read_signal(str(tmp_path / "a.npy"), BOX, Grid(8, 0.001, (0, 0)), freq, 1)
    distance = PLANCK_2018.comoving_distance(cosmology.redshift(freq))
    np.testing.assert_allclose(1e3 * sky.data[:, 4, 4], distance - distance[[0, -1]].mean(), atol=1)
