"""Values for bins that hold no mode, interpolated as the paper's spectra are."""

import numpy as np

from dawnsift.core.interpolation import tents
from dawnsift.core.units import Array
from dawnsift.denoise.basis import Basis


def fill_between(basis: Basis, values: Array) -> Array:
    """[spectrum, measured bin] as [spectrum, k_perp, k_par], linear in k along each axis in turn."""
    perp, par = basis.grid.centres
    full, rows = np.zeros((len(values), *basis.grid.shape)), basis.measured.sum(axis=1) > 0
    full[:, basis.measured] = values
    patterns, which = np.unique(basis.measured, axis=0, return_inverse=True)
    for number, known in enumerate(patterns):
        if known.any() and not known.all():
            alike = which == number
            full[:, alike] = full[:, alike][..., known] @ tents(par[known], par)
    return tents(perp[rows], perp).T @ full[:, rows]
