"""Values for bins that hold no mode, interpolated as the paper's spectra are."""

import numpy as np

from dawnsift.denoise.basis import Basis
from dawnsift.units import Array


def _interpolation(centres: Array, known: Array) -> Array:
    """The matrix [known, all] of linear interpolation, which is level beyond the ends."""
    return np.array([np.interp(centres, centres[known], unit) for unit in np.eye(known.sum())])


def fill_between(basis: Basis, values: Array) -> Array:
    """[spectrum, measured bin] as [spectrum, k_perp, k_par], linear in k along each axis in turn."""
    perp, par = basis.grid.centres
    full, rows = np.zeros((len(values), *basis.grid.shape)), basis.measured.sum(axis=1) > 0
    full[:, basis.measured] = values
    patterns, which = np.unique(basis.measured, axis=0, return_inverse=True)
    for number, known in enumerate(patterns):
        if known.any() and not known.all():
            full[:, which == number] = full[:, which == number][..., known] @ _interpolation(
                par, known
            )
    return _interpolation(perp, rows).T @ full[:, rows]
