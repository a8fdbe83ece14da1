"""Drift scans and sparse arrays, against a sky of known power that is summed source by source."""

import warnings
from functools import cache

import numpy as np
import pytest
from astropy.coordinates import EarthLocation
from pyuvdata import GaussianBeam, Telescope, UVData

import dawnsift
import outside
from dawnsift.core.coordinates import local_axes
from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.core.units import FWHM_PER_SIGMA, LIGHT_SPEED, jy_per_kelvin
from dawnsift.errors import InputError
from dawnsift.ingest.baselines import average_rows
from dawnsift.ingest.beams import beam_of
from dawnsift.settings.data import GaussianBeamSettings
from dawnsift.spectra.power import DelayTransform

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
FREQ = 150e6 + 2e5 * np.arange(72)
BEAM = {"gaussian_fwhm_deg": 10.0}
SIGMA, LATITUDE = np.radians(10) / FWHM_PER_SIGMA, np.radians(-30.7)
PIXEL = 0.012  # in radians: each source stands for a patch this wide
TIMES = 60  # of 30 s


@cache
def empty():
    """Two rows of four antennas, 14 m apart. Half of the baselines are stored the other way round."""
    site = EarthLocation.from_geodetic(21.4, np.degrees(LATITUDE), 0)
    enu = 14.0 * np.array([[east, north, 0] for east in range(4) for north in range(2)])
    positions = dict(enumerate(enu @ local_axes(np.radians(21.4), LATITUDE)))
    array = Telescope.new(
        "test", site, positions, instrument="test", mount_type="fixed", update_from_known=False
    )
    pairs = [(a, b)[:: 1 - 2 * ((a + b) % 2)] for a in range(8) for b in range(a)]
    with warnings.catch_warnings(action="ignore"):
        return UVData.new(
            freq_array=FREQ,
            polarization_array=np.array([-5]),
            antpairs=pairs,
            times=2459479.3 + 30 * np.arange(TIMES) / 86400,
            telescope=array,
            do_blt_outer=True,
            integration_time=30.0,
            vis_units="Jy",
            empty=True,
        )


@cache
def sky():
    """Visibilities in Jy of a brightness that is white, with a variance of 1 K^2 in each voxel."""
    made, rng = empty(), np.random.default_rng(0)
    dec, offset = (each.ravel() for each in np.mgrid[-0.25:0.25:PIXEL, -0.32:0.32:PIXEL])
    dec += LATITUDE
    ra = made.lst_array.mean() + offset / np.cos(dec)
    flux = rng.standard_normal((len(FREQ), len(ra))) * jy_per_kelvin(FREQ, PIXEL**2)[:, None]
    vis = np.empty((made.Nblts, len(FREQ)), complex)
    for lst in np.unique(made.lst_array):
        enu, rows = local_axes(ra, dec)[:, 2] @ local_axes(lst, LATITUDE).T, made.lst_array == lst
        seen = flux * np.exp(-0.5 * (np.arccos(enu[:, 2]) / SIGMA) ** 2)
        phase = 2j * np.pi / LIGHT_SPEED * (made.uvw_array[rows] @ enu.T)
        fringe, step = np.exp(phase * FREQ[0]), np.exp(phase * 2e5)
        for channel, own in enumerate(seen):
            vis[rows, channel], fringe = fringe @ own, fringe * step
    return vis


def night(seed, noise=0.02, day=0):
    made = empty().copy()
    noise = np.random.default_rng(seed).normal(0, noise * sky().real.std(), (*sky().shape, 2))
    made.data_array[..., 0] = sky() + noise @ [1, 1j]
    made.time_array = made.time_array + day * 0.9972695663
    return made


def read(folder, *nights, suffix="uvh5", beam=BEAM, **data):
    paths = [outside.written(made, folder / f"{n}.{suffix}") for n, made in enumerate(nights)]
    return dawnsift.read_nights([{"visibilities": path} for path in paths], beam, {"data": data})


def test_power_is_the_skys_and_averaging_loses_under_one_percent(tmp_path):
    cube = read(tmp_path, night(1, 0.001))
    assert not cube.gridded and len(np.unique(np.c_[cube.u, cube.v], axis=0)) == 10
    geometry = PLANCK_2018.geometry(FREQ)
    true = 1e6 * (PIXEL * geometry.per_radian) ** 2 * 2e5 * geometry.per_hz
    assert DelayTransform(cube, "none").power(cube.data).mean() == pytest.approx(true, rel=0.1)
    # The same sky's visibilities, before they were averaged, have no sample variance against these.
    kelvin = sky() / jy_per_kelvin(FREQ, cube.field**2)
    length = np.linalg.norm(empty().uvw_array, axis=1) * FREQ.mean() / LIGHT_SPEED
    kept = []
    for own in np.unique(length.round(1)):
        rows, cells = np.abs(length - own) < 0.2, np.abs(cube.baseline - own) < 0.2
        counts = 1 / cube.noise_variance[0, cells]
        power = np.average(np.mean(np.abs(cube.data[:, cells]) ** 2, axis=0), weights=counts)
        kept.append(power / np.mean(np.abs(kelvin[rows]) ** 2))
    assert 0.99 < np.mean(kept) < 1 and min(kept) > 0.985


def test_cells_that_see_the_same_sky_are_counted_so(tmp_path):
    cube = read(tmp_path, night(1))
    unit = cube.data / np.linalg.norm(cube.data, axis=0)
    overlap = np.abs(unit.conj().T @ unit) ** 2
    same = (cube.u == cube.u[:, None]) & (cube.v == cube.v[:, None])
    assert cube.beam_correlation == pytest.approx(np.mean(np.sum(overlap * same, axis=1)), rel=0.15)
    assert cube.beam_correlation > 2


def test_nights_meet_in_sidereal_time_and_each_has_its_noise(tmp_path):
    cube = read(tmp_path, night(1, 1), night(2, 2, day=3))
    first, second = cube.night_variance
    np.testing.assert_allclose(np.median(second / first), 4, rtol=0.1)
    difference = np.abs(np.diff(cube.night_data, axis=0)[0]) ** 2 / 2
    assert np.mean(difference / (first + second)) == pytest.approx(1, abs=0.1)


def test_miriad_and_a_tracked_copy_give_the_same_power(tmp_path):
    made = night(1)
    expected = read(tmp_path, made)
    with warnings.catch_warnings(action="ignore"):
        made.write_miriad(str(tmp_path / "a.uv"), run_check=False)
        made.phase_to_time(made.time_array.mean())
    miriad = dawnsift.read_nights([{"visibilities": tmp_path / "a.uv"}], BEAM)
    made_power, power = (np.sort(np.abs(each.data)) for each in (miriad, expected))
    np.testing.assert_allclose(made_power, power, atol=1e-3 * power.std())
    tracked = read(tmp_path, made, suffix="ms")
    assert not tracked.gridded  # as it is too sparse to image
    assert tracked.data.var() == pytest.approx(expected.data.var(), rel=0.05)


def test_pol_convention_is_for_files_that_do_not_say(tmp_path):
    made = night(1)
    paths = [outside.written(made, tmp_path / "a.uvh5")]
    made.pol_convention = "avg"
    paths.append(outside.written(made, tmp_path / "b.uvh5"))
    plain, summed = (
        outside.cube({}, BEAM, visibilities=paths[0], pol_convention=each) for each in (None, "sum")
    )
    np.testing.assert_allclose(summed.data, 2 * plain.data, rtol=1e-5)
    with pytest.raises(InputError, match=r"b\.uvh5 has the pol_convention avg"):
        outside.cube({}, BEAM, visibilities=paths[1], pol_convention="sum")


def test_nights_at_other_sidereal_times_are_another_field(tmp_path):
    later = night(2, day=1.25)
    later.set_lsts_from_time_array()
    later._set_app_coords_helper()
    with pytest.raises(InputError, match=r"0\.uvh5 has no unflagged channel and cell in common"):
        read(tmp_path, night(1), later)


def test_flags_do_not_turn_the_rows_smooth_differences_into_spikes():
    rng, x = np.random.default_rng(0), np.linspace(-1, 1, 100)
    signal, cell = rng.standard_normal(100), np.zeros(30, int)
    rows = signal + 1e3 * np.linspace(-1, 1, 30)[:, None] * np.cos(2 * x) + 0j
    weight = (rng.random(rows.shape) > 0.1) * rng.uniform(0.8, 1.2, rows.shape)
    plain, ours = np.average(rows, 0, weight), average_rows(cell, rows, weight)[0][0]
    assert np.diff(ours - signal, 2).std() < 0.01 * np.diff(plain - signal, 2).std()
    np.testing.assert_allclose(average_rows(cell, signal + 0 * rows, weight)[0][0], signal)


@pytest.mark.parametrize("beam_type", ["power", "efield"])
def test_beam_file_of_pyuvdatas_has_its_solid_angle(tmp_path, beam_type):
    axes = {
        "axis1_array": np.radians(np.arange(0, 360, 10.0)),
        "axis2_array": np.radians(np.arange(91.0)),
    }
    made = GaussianBeam(sigma=SIGMA, sigma_type="power").to_uvbeam(FREQ[[0, -1]], beam_type, **axes)
    made.write_beamfits(path := str(tmp_path / "beam.fits"))
    for setting in (path, GaussianBeamSettings(**BEAM)):
        assert beam_of(setting).squared_integral(FREQ[0]) == pytest.approx(
            np.pi * SIGMA**2, rel=0.005
        )


def test_heras_beam_has_the_published_solid_angles():
    made = [beam_of("hera").squared_integral(1e6 * mhz) for mhz in (150, 158, 166, 174)]
    np.testing.assert_allclose(made, [0.0183, 0.0182, 0.0169, 0.0149], rtol=0.005)
    with pytest.raises(InputError, match="Phase I, has no beam near the data's 60 MHz"):
        beam_of("hera").squared_integral(60e6)
