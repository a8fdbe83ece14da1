import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM

from dawnsift.core import cosmology
from dawnsift.core.cosmology import PLANCK_2018


def test_distances_match_astropy():
    theirs, z = FlatLambdaCDM(100 * PLANCK_2018.h, PLANCK_2018.omega_matter), [0.1, 6, 10, 35]
    np.testing.assert_allclose(PLANCK_2018.comoving_distance(z), theirs.comoving_distance(z).value)


def test_depth_of_a_hertz_is_the_slope_of_the_distance():
    freq = np.array([127.99e6, 128.01e6])
    far, near = PLANCK_2018.comoving_distance(cosmology.redshift(freq)) * PLANCK_2018.h
    assert PLANCK_2018.geometry(freq).per_hz == pytest.approx((far - near) / 2e4)
