from dataclasses import replace

import numpy as np
import pytest

from dawnsift.core import cosmology
from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.core.image import Grid
from dawnsift.core.units import ARCSEC
from dawnsift.imaging.dataset import Dataset
from dawnsift.imaging.imager import GriddingImager
from dawnsift.settings.imaging import ImageSettings
from dawnsift.sky.lightcone import observed_sky
from dawnsift.spectra.gridding import grid_visibilities
from dawnsift.spectra.power import DelayTransform, inverse_variance, spherical_bins
from dawnsift.telescope.noise import noise_rms_jy
from dawnsift.telescope.simulate import simulate_noise
from support import config, gaussian_cube, observation, observed

FREQ = 122e6 + 2.5e5 * np.arange(24)
BOX, CELLS = 700.0, 64


def cube_of(dataset, track, edge_deg=None, **image):
    settings = ImageSettings(128, 240, accuracy=1e-4, **image)
    imager = GriddingImager(dataset, settings)
    cube = replace(config().cube, max_baseline=150, edge_deg=edge_deg)
    rms = noise_rms_jy(track)
    return grid_visibilities(imager.dirty(), imager.psf(), rms, cube.cells, taper=settings.taper)


def through_the_chain(path, cells, distances, pixel_arcsec):
    """The delay transform and power of a lightcone, observed with no beam."""
    track = observation(freq_hz=FREQ, every=1)
    grid = Grid(128 * 240 // pixel_arcsec, pixel_arcsec * ARCSEC, track.centre)
    sky = observed_sky(cells, distances, BOX, PLANCK_2018, grid, FREQ, np.radians(3.5))
    cube = cube_of(observed(path, track, sky.as_fluxes(FREQ)), track)
    transform = DelayTransform(cube)
    return transform, transform.power(cube.data)


def slices():
    far, near = PLANCK_2018.comoving_distance(cosmology.redshift(FREQ[[0, -1]]))
    return np.arange(near - 20, far + 20, 4.0)


def test_sinusoid_lands_at_its_wavenumber_with_its_variance(tmp_path):
    across, along = 2 * np.pi / (BOX / 7), 2 * np.pi / 22.0  # in 1/Mpc
    x, r = np.arange(CELLS)[:, None] * BOX / CELLS, slices()
    cells = np.broadcast_to(5 * np.cos(across * x + along * r), (CELLS, CELLS, len(r)))
    transform, power = through_the_chain(tmp_path / "a.ms", cells, r, 120)
    peak = power > 0.05 * power.max()
    k_par = np.average(
        np.broadcast_to(transform.k_par[:, None], power.shape)[peak], None, power[peak]
    )
    k_perp = np.average(np.broadcast_to(transform.k_perp, power.shape)[peak], None, power[peak])
    assert (k_perp, k_par) == pytest.approx(np.array([across, along]) / 0.6766, rel=0.03)
    # Parseval: each entry stands for four modes, of two signs in uv and two in delay.
    geometry = PLANCK_2018.geometry(FREQ)
    volume = (np.radians(4) * geometry.per_radian) ** 2 * geometry.per_hz * 24 * 2.5e5
    assert 4 * power.sum() / volume == pytest.approx(5**2 / 2, rel=0.1)


def test_halving_the_sky_pixel_leaves_the_power_unchanged(tmp_path):
    cells = np.random.default_rng(1).normal(size=(CELLS, CELLS, len(slices())))
    spectra = []
    for pixel in (120, 60):
        transform, power = through_the_chain(tmp_path / f"{pixel}.ms", cells, slices(), pixel)
        shells = spherical_bins(transform, np.array([0.1, 0.2, 0.4]), np.ones(power.shape[1]))
        spectra.append(shells.delta2(power))
    np.testing.assert_allclose(*spectra, rtol=0.01)
    white = (BOX / CELLS) ** 2 * 4.0 * PLANCK_2018.h**3  # a cell's volume
    np.testing.assert_allclose(spectra[0], white * shells.k**3 / (2 * np.pi**2), rtol=0.2)


@pytest.mark.parametrize(("taper_arcsec", "edge_deg"), [(0, 0), (400, 0), (0, 0.6)])
def test_noise_model_matches_a_realisation(tmp_path, taper_arcsec, edge_deg):
    track = observation(freq_hz=FREQ, every=2)
    simulate_noise(tmp_path / "noise.ms", track, 5)
    cube = cube_of(Dataset([[tmp_path / "noise.ms"]]), track, edge_deg, taper_arcsec=taper_arcsec)
    ratio = np.abs(cube.data) ** 2 / (2 * cube.noise_variance)
    short = cube.baseline < 110
    assert [ratio[:, short].mean(), ratio[:, ~short].mean()] == pytest.approx([1, 1], abs=0.07)


def test_sample_variance_of_a_shell_matches_many_realisations():
    rng = np.random.default_rng(2)
    cubes = [gaussian_cube(rng, np.zeros((24, 24)), FREQ, 1.0) for _ in range(300)]
    transform = DelayTransform(cubes[0])
    shells = spherical_bins(transform, np.array([0.3, 0.9]), inverse_variance(cubes[0]))
    spectra = np.array([shells.delta2(transform.power(cube.data)) for cube in cubes])
    expected = shells.delta2(transform.noise_power(cubes[0].noise_variance))
    assert spectra.mean(0) == pytest.approx(expected, rel=0.01)
    scatter = np.sqrt(transform.correlation / shells.modes)
    assert spectra.std(0) / expected == pytest.approx(scatter, rel=0.15)
