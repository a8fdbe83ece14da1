import numpy as np
import pytest

from dawnsift.spectra.cylindrical import CylindricalGrid


@pytest.mark.parametrize("cells", [12, 15])
def test_matches_a_sum_over_every_mode(cells):
    box, side = np.random.default_rng(cells).normal(size=(cells,) * 3), 50.0
    grid = CylindricalGrid(
        side, cells, np.array([0, 0.1, 0.11, 0.4, 2]), np.array([0, 0.2, 0.5, 1])
    )
    x, y, z = np.meshgrid(*[2 * np.pi * np.fft.fftfreq(cells, side / cells)] * 3, indexing="ij")
    k = np.sqrt(x**2 + y**2 + z**2)
    delta2 = k**3 * np.abs(np.fft.fftn(box)) ** 2 * side**3 / cells**6 / (2 * np.pi**2)
    where, edges = (np.hypot(x, y)[k > 0], np.abs(z)[k > 0]), (grid.kperp_edges, grid.kpar_edges)
    modes, total = (np.histogram2d(*where, edges, weights=w)[0] for w in (None, delta2[k > 0]))
    np.testing.assert_array_equal(grid.modes, modes)
    np.testing.assert_allclose(grid.spectrum(box), total / np.where(modes, modes, np.nan))


def test_papers_grid_has_its_empty_bins():
    modes = CylindricalGrid.of_paper().modes
    assert np.flatnonzero(~modes.any(axis=1)).tolist() == [1, 3, 4]
    assert np.flatnonzero(~modes.any(axis=0)).tolist() == [1, 3]


def test_mu_cut_average_sees_the_anisotropy():
    grid = CylindricalGrid.logarithmic(300, 200)
    perp, par = grid.mean_k
    kaiser = (1 + par**2 / (perp[:, None] ** 2 + par**2)) ** 2
    edges = np.array([0.4, 0.8, 1.6])
    assert grid.spherical(kaiser, edges)[1] == pytest.approx([28 / 15] * 2, rel=0.1)
    assert grid.spherical(kaiser, edges, 0.97)[1] == pytest.approx([3.89] * 2, rel=0.02)
