"""Putting a simulated cube on other pixels and channels."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage
from scipy.interpolate import make_interp_spline

from dawnsift.core.units import Array


def resample_plane(plane: Array, side: float, pixel: float, size: int) -> Array:
    """Resample a periodic, square plane onto [size, size] new pixels, about its centre.

    It sums the plane's Fourier series, without the modes that would alias. `side` is the width of
    the plane and `pixel` that of a new pixel, in any one unit.
    """
    waves = np.fft.fftfreq(len(plane), side / len(plane))
    held = np.abs(waves) < min(0.5 / pixel, 0.4999 * len(plane) / side)
    positions = (np.arange(size) - size // 2) * pixel + side / 2
    series = np.exp(2j * np.pi * np.outer(positions, waves[held])) / len(plane)
    return np.asarray((series @ np.fft.fft2(plane)[np.ix_(held, held)] @ series.T).real)


def channel_means(cells: Array, positions: Array, width: float) -> Callable[[Array], Array]:
    """Return a function that averages cells [y, x, slice] over a channel at any position.

    `positions` [slice] must ascend, and the channel's `width` is in the same unit.
    """
    per_channel = round(width / np.diff(positions).mean())
    if per_channel > 1:
        cells = ndimage.uniform_filter1d(cells, per_channel, axis=2)
    return make_interp_spline(positions, cells, k=3, axis=2)
