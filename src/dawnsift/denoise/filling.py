"""Values for bins that hold no mode, interpolated as the paper's spectra are."""

import numpy as np

from dawnsift.core.interpolation import tents
from dawnsift.core.units import Array
from dawnsift.denoise.basis import Basis


def fill_between(basis: Basis, values: Array) -> Array:
    """Expand values [spectrum, measured bin] to the whole grid, [spectrum, k_perp, k_par].

    The other bins are interpolated linearly in k, first along k_par and then along k_perp.
    """
    perp, par = basis.grid.centres
    full, rows = np.zeros((len(values), *basis.grid.shape)), basis.measured.sum(axis=1) > 0
    full[:, basis.measured] = values
    patterns, which = np.unique(basis.measured, axis=0, return_inverse=True)
    for number, known in enumerate(patterns):
        if known.any() and not known.all():
            alike = which == number
            full[:, alike] = full[:, alike][..., known] @ tents(par[known], par)
    return tents(perp[rows], perp).T @ full[:, rows]
