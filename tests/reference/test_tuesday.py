"""Our cylindrical spectrum against tuesday's."""

import numpy as np

from dawnsift.spectra.cylindrical import CylindricalGrid
from support import REFERENCE


def test_spectrum_and_mode_counts():
    cube, theirs = (
        np.load(REFERENCE / "tuesday" / name) for name in ("cube.npz", "tuesday_ps.npz")
    )
    box, planes = cube["brightness_temp"], theirs["allmodes_kpar"]
    edges = np.r_[planes - planes[0] / 2, planes[-1] + planes[0] / 2]
    grid = CylindricalGrid(float(cube["box_len"]), len(box), theirs["kperp_edges"], edges)
    np.testing.assert_allclose(grid.spectrum(box), theirs["allmodes_deltasq"], rtol=1e-10)
    np.testing.assert_array_equal(grid.modes[:, 0], 2 * theirs["allmodes_n_modes"])
    np.testing.assert_allclose(grid.mean_k[0], theirs["allmodes_kperp"], rtol=1e-10)
