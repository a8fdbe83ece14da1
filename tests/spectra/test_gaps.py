from dataclasses import replace

import numpy as np
import pytest

from dawnsift.spectra.power import cube_spectra
from support import gaussian_cube

FREQ = 122e6 + 1e5 * np.arange(80)
EDGES = np.array([50, 100, 150]), np.array([0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5])
FLAGGED = [3, 17, 30, 31, 32, 33, 34, 35, 36, 52, 60, 71]


@pytest.mark.parametrize("foregrounds", [0, 1e6])
def test_gaps_spread_no_foregrounds_and_lose_no_power(foregrounds):
    lag = np.abs(FREQ - FREQ[:, None]) / 1e6
    covariance = foregrounds * np.exp(-0.5 * (lag / 3) ** 2) + 10 * np.exp(-lag / 0.4)
    ratios = []
    for seed in range(6):
        whole = gaussian_cube(np.random.default_rng(seed), covariance, FREQ, 1.0)
        arrays = ("data", "noise_variance", "freq_hz")
        gapped = replace(
            whole, **{key: np.delete(getattr(whole, key), FLAGGED, 0) for key in arrays}
        )
        first, second = (cube_spectra(cube, *EDGES, "hann").delta2_mk2 for cube in (whole, gapped))
        ratios.append(second / first)
    np.testing.assert_allclose(np.mean(ratios, axis=0), 1, atol=0.05)


def test_unevenly_spaced_channels_give_the_power_of_even_ones():
    uneven = 122e6 + 1e5 * (np.arange(75) + 0.2 * (np.arange(75) // 3))
    spectra = []
    for freq in (FREQ, uneven):
        lag = np.abs(freq - freq[:, None]) / 1e6
        covariance = 1e6 * np.exp(-0.5 * (lag / 3) ** 2) + 10 * np.exp(-lag / 0.4)
        cubes = [gaussian_cube(np.random.default_rng(n), covariance, freq, 1.0) for n in range(8)]
        spectra.append(np.mean([cube_spectra(c, *EDGES, "hann").delta2_mk2 for c in cubes], 0))
    np.testing.assert_allclose(spectra[1][2:], spectra[0][2:], rtol=0.1)
