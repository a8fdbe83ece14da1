"""Gaussian shapes: (major FWHM, minor FWHM, position angle east of north), in radians."""

import numpy as np

from dawnsift.core.units import FWHM_PER_SIGMA, Array


def to_covariance(shape: Array) -> Array:
    """The covariances [..., 2, 2] over (east, north), in rad^2, of Gaussian shapes [..., 3]."""
    sin, cos = np.sin(shape[..., 2]), np.cos(shape[..., 2])
    axes = np.stack([np.stack([sin, cos], -1), np.stack([cos, -sin], -1)], -1)
    scaled = axes * shape[..., None, :2] / FWHM_PER_SIGMA
    return scaled @ np.swapaxes(scaled, -1, -2)


def from_covariance(covariance: Array) -> Array:
    """The Gaussian shapes [..., 3] that have these covariances [..., 2, 2] in rad^2.

    A negative variance becomes a width of zero.
    """
    variance, axes = np.linalg.eigh(covariance)
    width = FWHM_PER_SIGMA * np.sqrt(np.maximum(variance, 0))
    angle = np.arctan2(axes[..., 0, 1], axes[..., 1, 1]) % np.pi
    return np.stack([width[..., 1], width[..., 0], angle], axis=-1)


def transform(matrix: Array, covariance: Array) -> Array:
    """The covariance of `matrix @ x`, given that of x. All three arrays are [..., 2, 2]."""
    return matrix @ covariance @ np.swapaxes(matrix, -1, -2)
