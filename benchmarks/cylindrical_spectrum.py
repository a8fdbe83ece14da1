"""The cylindrical spectrum of a box, from nothing but the box and the bins."""

import numpy as np

from dawnsift.spectra.cylindrical import CylindricalGrid
from timing import best_of, installed, row


def compare(name, cells, side):
    box = np.random.default_rng(cells).normal(size=(cells,) * 3)
    step = 2 * np.pi / side
    edges = step * np.geomspace(1.2, cells / 2.1, 13), step * (np.arange(cells // 2) + 0.5)

    def ours():
        return CylindricalGrid(side, cells, *edges).spectrum(box)

    peer_seconds = None
    if installed("tuesday"):
        from astropy import units
        from tuesday.core import calculate_ps

        def theirs():
            return calculate_ps(
                box * units.mK, side * units.Mpc, kperp_bins=edges[0], k_weights_2d=1
            )[1]

        np.testing.assert_allclose(ours(), theirs().ps.value, rtol=1e-9)
        peer_seconds = best_of(theirs, 2)
    return row(name, best_of(ours), "tuesday", peer_seconds)


def rows(full):
    yield compare("cylindrical_spectrum", 64, 128.0)
    yield compare("cylindrical_spectrum_large", 200, 300.0)
