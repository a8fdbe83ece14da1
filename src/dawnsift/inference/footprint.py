"""From a model's cylindrical spectra to what the data measure, in each of the three variants."""

import numpy as np
from scipy.interpolate import PchipInterpolator

from dawnsift.core import interpolation
from dawnsift.core.units import Array
from dawnsift.denoise.estimate import denoise_grid
from dawnsift.denoise.models import Denoiser
from dawnsift.errors import InputError
from dawnsift.inference.measurements import Measurements
from dawnsift.spectra.cylindrical import CylindricalGrid

SHELL_WIDTH = 0.2  # in ln k
REACH = 0.1  # in ln k: how far past the last bin's mean a datum still lies inside that bin


def tents(nodes: Array, points: Array) -> Array:
    """The matrix [point, node] of linear interpolation in the logarithm, level past the ends."""
    return interpolation.tents(np.log(nodes), np.log(points)).T


def shells(grid: CylindricalGrid, mu_min: float) -> tuple[Array, Array]:
    """Divide a grid into spherical shells up to the Nyquist limit, with modes above `mu_min`.

    It returns each shell's mean k in 1/Mpc, and the weights [shell, k_perp, k_par] that average
    over it. Shells with no such mode are left out.
    """
    count = round(np.log(grid.cells / 2) / SHELL_WIDTH)
    k, _, weights = grid.spherical_weights(
        grid.fundamental * np.geomspace(1, 0.52 * grid.cells, count + 1), mu_min
    )
    return k, weights


def _within(nodes: Array, points: Array, what: str) -> Array:
    if not len(nodes):
        raise InputError("inference.model has no mode above inference.mu_min. Use more cells.")
    if np.any(np.abs(np.log(points / np.clip(points, nodes[0], nodes[-1]))) > REACH):
        raise InputError(
            f"The data's {what} runs from {points.min():.3g} to {points.max():.3g} in 1/Mpc, but the "
            f"simulations hold {nodes[0]:.3g} to {nodes[-1]:.3g}. "
            "Change inference.model's box, or drop those data."
        )
    return tents(nodes, points)


def _on_own_cells(grid: CylindricalGrid, data: Measurements) -> Array:
    """The weights of the data's own cells, each shared between the bins around it."""
    datum, k_perp, k_par, weight = data.cells.T
    rows, columns = grid.modes.sum(axis=1) > 0, grid.modes.sum(axis=0) > 0
    across = _within(grid.mean_k[0][rows], k_perp, "k_perp")
    along = _within(grid.mean_k[1][columns], k_par, "k_par")
    weights = np.zeros((len(data.k), *grid.shape))
    for number, own in enumerate(weights):
        own[np.ix_(rows, columns)] = across.T * (weight * (datum == number)) @ along
    return weights


class Footprint:
    """The weights that average a model's cylindrical spectra into the data's bins.

    Parameters
    ----------
    grid : CylindricalGrid
        The bins of the model's spectra.
    redshifts : array [redshift]
        The simulated redshifts, in ascending order. They must span those of the data.
    data : Measurements
    mu_min : float
        The lowest k_par / k that the data hold. It is used if they do not list their own `cells`.
    """

    def __init__(
        self, grid: CylindricalGrid, redshifts: Array, data: Measurements, mu_min: float
    ) -> None:
        if data.z.min() < redshifts[0] or data.z.max() > redshifts[-1]:
            raise InputError(
                f"The data's redshifts run from {data.z.min():g} to {data.z.max():g}, but "
                f"inference.model.redshifts only from {redshifts[0]:g} to {redshifts[-1]:g}."
            )
        self.grid, self.redshifts, self.data = grid, redshifts, data
        self._whole = self._on_shells(0)
        self._cut = _on_own_cells(grid, data) if len(data.cells) else self._on_shells(mu_min)

    def _on_shells(self, mu_min: float) -> Array:
        k, weights = shells(self.grid, mu_min)
        return np.tensordot(_within(k, self.data.k, "k"), weights, 1)

    def observe(
        self, delta2: Array, all_modes: bool, denoiser: Denoiser | None
    ) -> tuple[Array, Array]:
        """Predict the data from simulated spectra.

        Parameters
        ----------
        delta2 : array [simulation, redshift, k_perp, k_par]
            In mK^2.
        all_modes : bool
            Whether to average whole spherical shells, and not only the modes that the data hold.
        denoiser : Denoiser or None
            If there is one, it first removes the spectra's sample variance.

        Returns
        -------
        model, error : array [simulation, datum]
            In mK^2, after the data's window. The error is that of counting modes, or the
            denoiser's, which a shell's bins share. Between simulated redshifts, the gap between a
            cubic and a linear interpolation is added to it in quadrature.
        """
        weights = self._whole if all_modes else self._cut

        def average(values: Array, weights: Array) -> Array:
            return np.tensordot(np.nan_to_num(values), weights, ([-2, -1], [1, 2]))

        if denoiser:
            estimate = denoise_grid(delta2, self.grid, denoiser)
            mean, error = average(estimate.delta2, weights), average(estimate.sigma, weights)
        else:
            mean = average(delta2, weights)
            error = (
                mean
                * np.sqrt(np.sum(2 * weights**2 / np.maximum(self.grid.modes, 1), axis=(1, 2)))
                / weights.sum(axis=(1, 2))
            )
        straight = tents(1 + self.redshifts, 1 + self.data.z).T
        each = np.arange(len(self.data.z))
        curved = PchipInterpolator(self.redshifts, mean, axis=1)(self.data.z)[:, each, each]
        error = np.hypot(np.sum(error * straight, axis=1), curved - np.sum(mean * straight, axis=1))
        return curved @ self.data.window.T, error @ np.abs(self.data.window).T
