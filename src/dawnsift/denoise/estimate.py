"""The mean power spectrum, and its error, from one simulation."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dawnsift.core.units import Array
from dawnsift.denoise.basis import Basis
from dawnsift.denoise.filling import fill_between
from dawnsift.denoise.models import Denoiser, load_denoiser
from dawnsift.errors import InputError
from dawnsift.spectra.cylindrical import CylindricalGrid

# About twice the span of the training, each way.
LIMITS = {"cells": (12, 1280), "cell size, box_mpc / cells,": (0.2, 32), "box_mpc": (15, 5000)}
FEWEST_BINS = 8
IONISED_MK2 = 1e-12  # below this, power is a rounding error
VALUES_AT_ONCE = 2**19


@dataclass(frozen=True)
class Estimate:
    """An estimate of the power spectrum that an average over many simulations would give.

    Attributes
    ----------
    delta2 : array [..., k_perp, k_par]
        The ensemble's mean Delta^2, in mK^2. It is NaN where the input spectrum was.
    sigma : array [..., k_perp, k_par]
        Its 68% error, in mK^2.
    grid : CylindricalGrid
        The bins, whose `kperp_edges` and `kpar_edges` are in 1/Mpc.
    """

    delta2: Array
    sigma: Array
    grid: CylindricalGrid


def _check(delta2: Array, grid: CylindricalGrid) -> None:
    sizes = grid.cells, grid.box_mpc / grid.cells, grid.box_mpc
    for (name, (low, high)), size in zip(LIMITS.items(), sizes, strict=True):
        if not low <= size <= high:
            raise InputError(
                f"The box is far outside the training range: its {name} is {size:g}, not {low} to {high}."
            )
    if delta2.shape[-2:] != grid.shape:
        swapped = delta2.shape[-2:] == grid.shape[::-1]
        raise InputError(
            f"delta2 has the shape {delta2.shape}, but kperp_edges and kpar_edges give {grid.shape} bins. "
            + (
                "Its axes are transposed: the order is [..., k_perp, k_par]."
                if swapped
                else "Each list of edges must be one longer than its axis."
            )
        )
    if np.any(delta2 < 0) or np.any(np.isinf(delta2)):
        raise InputError("delta2 holds negative or infinite power. Mark an empty bin with NaN.")
    given = np.any(delta2.reshape(-1, *grid.shape) > 0, axis=0)
    held = grid.modes > 0
    between = [
        np.maximum.accumulate(axis) & np.maximum.accumulate(axis[::-1])[::-1]
        for axis in (held.sum(1) > 0, held.sum(0) > 0)
    ]
    outside = given & ~np.outer(*between)
    if held.sum() < FEWEST_BINS or outside.sum() > 0.25 * given.sum():
        raise InputError(
            f"kperp_edges and kpar_edges do not fit the box, whose modes run from {grid.fundamental:.3g} "
            f"to {grid.fundamental * grid.cells / 2:.3g} in 1/Mpc. Check them, box_mpc and cells."
        )


def _check_orientation(rows: Array, grid: CylindricalGrid) -> None:
    """On a square grid, only the pattern of empty bins or of the scatter shows a transposition."""
    empty, blank = grid.modes == 0, np.isnan(rows).all(axis=0)
    swapped = np.any(empty != empty.T) and np.array_equal(blank, empty.T)
    usable = np.all(rows[:32] > 0, axis=0) & ~empty
    usable &= usable.T
    if (
        not swapped
        and usable.sum() >= 8 * FEWEST_BINS
        and not np.allclose(grid.modes, grid.modes.T)
    ):
        basis = Basis(grid, usable)
        given, turned = (
            np.median(basis.misfit(each[:, usable])) for each in (rows[:32], rows[:32].mT)
        )
        swapped = given > max(1.1, 1.3 * turned)
    if swapped:
        raise InputError("delta2's axes look transposed: the order is [..., k_perp, k_par].")


def denoise_grid(delta2: Array, grid: CylindricalGrid, denoiser: Denoiser) -> Estimate:
    """Denoise spectra [..., k_perp, k_par] in mK^2, given their grid and a loaded denoiser.

    This is the work of `denoise`, for callers that use one grid or one model many times.
    """
    _check(delta2, grid)
    rows = delta2.reshape(-1, *grid.shape)
    ionised = ~np.any(rows > IONISED_MK2, axis=(1, 2))
    if grid.shape[0] == grid.shape[1] and not ionised.all():
        _check_orientation(rows[~ionised], grid)
    results, measured = np.zeros((2, *rows.shape)), (rows > 0) & (grid.modes > 0)
    alike: dict[bytes, list[int]] = {}
    for index in np.flatnonzero(~ionised):
        alike.setdefault(measured[index].tobytes(), []).append(index)
    for indices in alike.values():
        mask = measured[indices[0]]
        if mask.sum() < FEWEST_BINS:
            raise InputError(
                f"Spectrum {indices[0]} has power in only {mask.sum()} bins; {FEWEST_BINS} are needed."
            )
        basis, step = Basis(grid, mask), max(1, VALUES_AT_ONCE // mask.size)
        for start in range(0, len(indices), step):
            batch = indices[start : start + step]
            estimates = denoiser(basis, rows[batch][:, mask].astype(float))
            results[:, batch] = [fill_between(basis, each) for each in estimates]
    results[:, np.isnan(rows)] = np.nan
    return Estimate(results[0].reshape(delta2.shape), results[1].reshape(delta2.shape), grid)


def _in_units(values: Any, unit: str) -> Array:
    """Plain numbers are taken to be in the unit already; astropy's quantities are converted."""
    return np.ma.filled(
        np.asanyarray(values.to_value(unit) if hasattr(values, "unit") else values, float), np.nan
    )


def denoise(
    delta2: Array,
    kperp_edges: Array,
    kpar_edges: Array,
    box_mpc: float,
    cells: int,
    model: str | Path = "shipped",
) -> Estimate:
    """Remove the sample variance from the cylindrical power spectrum of one simulation.

    Astropy quantities are converted to the units below.

    Parameters
    ----------
    delta2 : array [..., k_perp, k_par]
        One or more spectra in mK^2: the mean of k^3 P / 2 pi^2 over each bin's modes. NaN marks an
        empty bin, and stays NaN.
    kperp_edges, kpar_edges : array
        The ascending edges of the bins, in 1/Mpc. Each is one longer than its axis of `delta2`.
    box_mpc : float
        The comoving side of the simulated cube.
    cells : int
        The number of cells along that side.
    model : str or Path, optional
        `"shipped"` is dawnsift's own network. `"published"` is that of Breitman et al., which needs
        the package 21cmPSDenoiser and takes only their grid. Anything else is the path of a model
        that the workflow trained.

    Returns
    -------
    Estimate
        The ensemble's mean `delta2` and its 68% error `sigma`, in mK^2 and in the shape of the
        input. A fully ionised box gives zeros.

    Raises
    ------
    InputError
        If the spectra, the edges and the box do not agree, or the box is far outside the range
        that the network was trained on.

    Examples
    --------
    >>> made = denoise(delta2, kperp_edges, kpar_edges, box_mpc=300, cells=200)
    >>> lower, upper = made.delta2 - made.sigma, made.delta2 + made.sigma
    """
    edges = (_in_units(each, "1/Mpc") for each in (kperp_edges, kpar_edges))
    grid = CylindricalGrid.checked(_in_units(box_mpc, "Mpc"), cells, *edges)
    return denoise_grid(_in_units(delta2, "mK2"), grid, load_denoiser(model))


def denoise_cube(cube: Array, box_mpc: float, model: str | Path = "shipped") -> Estimate:
    """Take the cylindrical power spectrum of a simulated cube, and remove its sample variance.

    Parameters
    ----------
    cube : array [y, x, line of sight]
        The brightness temperature in mK, with the same number of cells along each axis.
    box_mpc : float
        The comoving side of the cube.
    model : str or Path, optional
        The denoiser, as for `denoise`.

    Returns
    -------
    Estimate
        The ensemble's mean `delta2` and its 68% error `sigma`, each [k_perp, k_par] in mK^2. Its
        `grid` has 32 by 16 logarithmic bins, from the box's longest wave to its Nyquist limit. A
        bin that holds no mode is NaN.

    Examples
    --------
    >>> made = denoise_cube(brightness_mk, box_mpc=300)
    >>> made.delta2.shape
    (32, 16)
    """
    grid = CylindricalGrid.logarithmic(box_mpc, len(cube))
    return denoise_grid(grid.spectrum(cube), grid, load_denoiser(model))
