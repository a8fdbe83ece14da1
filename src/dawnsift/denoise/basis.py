"""Smooth spectra as splines of ln Delta^2, and the classical smoother that fits them.

The coordinates are ln k, scaled to run from the box's longest wave to its shortest, and the angle
to the line of sight. So one set of coefficients describes a spectrum on any box and binning.
"""

from functools import cached_property
from typing import Any

import numpy as np

from dawnsift.core.units import Array
from dawnsift.spectra.cylindrical import CylindricalGrid

NODES = (18, 10)  # along k, and along the angle
SIZE = NODES[0] * NODES[1]
ANGLE_SCALE = 2.5  # in ln(k_par / k_perp)
LEAST_SCATTER = 0.02  # of a bin, however many modes it has, since they are not independent
PENALTY = 25.0  # on the coefficients' second differences


def _cubic_splines(position: Array, count: int) -> Array:
    """Uniform B-splines [point, spline] on the interval from 0 to 1."""
    distance = np.abs(np.clip(position, 0, 1)[:, None] * (count - 3) + 1 - np.arange(count))
    return (np.maximum(2 - distance, 0) ** 3 - 4 * np.maximum(1 - distance, 0) ** 3) / 6


def spline_design(reach: Array, angle: Array, nodes: tuple[int, int] = NODES) -> Array:
    """The matrix [point, coefficient] that evaluates a spline at scaled coordinates."""
    along, across = _cubic_splines(reach, nodes[0]), _cubic_splines(angle, nodes[1])
    return (along[:, :, None] * across[:, None]).reshape(len(reach), -1)


def excess(log_ratio: Any, xp: Any = np) -> Any:
    """Turn ln(ratio) into ratio - 1, clipped so that no outlier dominates a fit.

    `xp` is the array module: numpy or torch.
    """
    return xp.expm1(xp.clip(log_ratio, -5, 1.5))


def _roughness() -> Array:
    def penalty(order: int) -> Array:
        along, across = (np.diff(np.eye(count), order, axis=0) for count in NODES)
        both = np.r_[np.kron(along, np.eye(NODES[1])), np.kron(np.eye(NODES[0]), across)]
        return both.T @ both

    # The weak term on slopes keeps a spline level where no bin holds it.
    return penalty(2) + 3e-3 * penalty(1)


ROUGHNESS = _roughness()


class Basis:
    """The spline basis on the measured bins of a cylindrical grid.

    The methods take Delta^2 as [spectrum, measured bin], which is `delta2[:, basis.measured]`.

    Parameters
    ----------
    grid : CylindricalGrid
    measured : bool array [k_perp, k_par]
        The bins that have a value. Those that hold no mode are dropped.
    realisations : int, optional
        The number of realisations that each spectrum is the mean of.

    Attributes
    ----------
    design : array [measured bin, coefficient]
        The matrix that evaluates a spline.
    reach, angle : array [measured bin]
        The splines' coordinates: ln k and the angle to the line of sight, scaled to about 0 to 1.
    count : array [measured bin]
        The number of independent modes.
    weight : array [measured bin]
        The inverse of the expected variance of ln Delta^2.
    """

    def __init__(self, grid: CylindricalGrid, measured: Array, realisations: int = 1) -> None:
        self.grid, self.measured = grid, measured & (grid.modes > 0)
        perp, par = (
            k[self.measured] for k in np.broadcast_arrays(grid.mean_k[0][:, None], grid.mean_k[1])
        )
        self.reach = np.log(np.hypot(perp, par) / grid.fundamental) / np.log(0.75**0.5 * grid.cells)
        ratio = np.log(np.maximum(par, 1e-12) / np.maximum(perp, 1e-12))
        self.mu = par / np.hypot(perp, par)
        self.angle = (1 + np.tanh(ratio / ANGLE_SCALE)) / 2
        self.design = spline_design(self.reach, self.angle)
        # A bin of a Gaussian field is its mean times a Gamma variable of this shape, over the shape.
        self.count = grid.modes[self.measured] * realisations / 2
        self.weight = 1 / (1 / self.count + LEAST_SCATTER**2 / realisations)
        self.log_bias = -1 / (2 * self.count) - 1 / (12 * self.count**2)

    @cached_property
    def gain(self) -> Array:
        """The matrix [bin, coefficient] that fits values by penalised least squares."""
        weighted = self.design * self.weight[:, None]
        return weighted @ np.linalg.inv(self.design.T @ weighted + PENALTY * ROUGHNESS)

    def fit(self, delta2: Array) -> Array:
        """Fit a spline to each spectrum's ln Delta^2, and return [spectrum, coefficient].

        This is a penalised Gamma regression. It starts from a least-squares fit to the logarithm,
        and takes two further steps.
        """
        gain, logarithm = self.gain, np.log(delta2)
        coefficients = (logarithm - self.log_bias) @ gain
        for _ in range(2):
            fitted = coefficients @ self.design.T
            coefficients = (fitted + excess(logarithm - fitted)) @ gain
        return coefficients

    def smooth(self, delta2: Array) -> Array:
        """Estimate the mean Delta^2 [spectrum, measured bin] with the classical smoother.

        It is the fitted spline, drawn towards each bin's own value the more modes that bin has.
        """
        fitted = np.exp(self.fit(delta2) @ self.design.T)
        return fitted + (delta2 - fitted) * self.count / (self.count + LEAST_SCATTER**-2)

    def misfit(self, delta2: Array) -> Array:
        """Each spectrum's mean squared residual from its spline, over the expected variance."""
        return np.mean(
            (np.log(delta2) - self.fit(delta2) @ self.design.T) ** 2 * self.weight, axis=-1
        )
