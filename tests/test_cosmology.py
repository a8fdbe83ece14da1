import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM

from dawnsift.core import cosmology


def test_distances_match_astropy():
    theirs, z = FlatLambdaCDM(100 * cosmology.LITTLE_H, cosmology.OMEGA_MATTER), [0.1, 6, 10, 35]
    np.testing.assert_allclose(cosmology.comoving_distance(z), theirs.comoving_distance(z).value)


def test_depth_of_a_hertz_is_the_slope_of_the_distance():
    freq = np.array([127.99e6, 128.01e6])
    far, near = cosmology.comoving_distance(cosmology.redshift(freq)) * cosmology.LITTLE_H
    assert cosmology.Geometry.of_band(freq).per_hz == pytest.approx((far - near) / 2e4)
