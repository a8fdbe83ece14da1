from dataclasses import replace

import numpy as np
import pytest
from astropy.cosmology import WMAP9, FlatLambdaCDM

import dawnsift
from dawnsift.core.cosmology import PLANCK_2018, redshift
from dawnsift.formats.cube_hdf5 import read_cube, write_cube
from dawnsift.spectra.power import DelayTransform
from support import config, gaussian_cube


@pytest.mark.parametrize("ours", [PLANCK_2018, replace(PLANCK_2018, h=0.72, omega_matter=0.25)])
def test_distances_match_astropy(ours):
    theirs, z = FlatLambdaCDM(100 * ours.h, ours.omega_matter), [0.1, 6, 10, 35]
    np.testing.assert_allclose(ours.comoving_distance(z), theirs.comoving_distance(z).value)


def test_depth_of_a_hertz_is_the_slope_of_the_distance():
    freq = np.array([127.99e6, 128.01e6])
    far, near = PLANCK_2018.comoving_distance(redshift(freq)) * PLANCK_2018.h
    assert PLANCK_2018.geometry(freq).per_hz == pytest.approx((far - near) / 2e4)


def test_own_values_replace_those_of_a_named_cosmology():
    assert config().cosmology.universe == PLANCK_2018
    ours = config(cosmology={"name": "WMAP9", "h": 0.7}).cosmology.universe
    assert (ours.h, ours.omega_matter, ours.sigma_8) == (0.7, WMAP9.Om0, WMAP9.meta["sigma8"])


def test_setting_reaches_the_wavenumbers_of_a_cube_and_is_stored_with_it(tmp_path):
    freq = 150e6 + 2e5 * np.arange(16)
    write_cube(tmp_path / "a.h5", gaussian_cube(np.random.default_rng(0), np.eye(16), freq, 1.0))
    made = dawnsift.read_cube(tmp_path / "a.h5", config={"cosmology": {"name": "WMAP9"}})
    write_cube(tmp_path / "b.h5", made)
    cube = read_cube(tmp_path / "b.h5")
    distance = WMAP9.comoving_distance(cube.redshift).value * WMAP9.h  # with radiation, unlike ours
    expected = 2 * np.pi * cube.baseline / distance
    np.testing.assert_allclose(DelayTransform(cube).k_perp, expected, rtol=1e-3)
