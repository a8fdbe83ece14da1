"""Between images and visibilities, with the w-term, through ducc0's w-gridder."""

from typing import Any

import numpy as np
from ducc0 import wgridder

from dawnsift.core.image import Grid
from dawnsift.core.units import LIGHT_SPEED, Array

SINGLE_PRECISION_LIMIT = 1e-5  # ducc0 wants double precision for any finer accuracy


def in_reach(uvw: Array, freq_hz: Array, grid: Grid) -> Array:
    """A mask [row, channel] of the visibilities that the grid can hold. The others would alias.

    `uvw` is [row, 3], in metres.
    """
    reach = np.maximum(np.abs(uvw[:, 0]), np.abs(uvw[:, 1]))
    return reach[:, None] < grid.longest_baseline * LIGHT_SPEED / freq_hz


def _arguments(uvw: Array, freq_hz: Array, grid: Grid, accuracy: float) -> dict[str, Any]:
    return {
        # ducc0's first image axis is our y = m, and its second our x = -l.
        "uvw": np.ascontiguousarray(uvw[:, [1, 0, 2]]),
        "flip_u": True,
        "freq": freq_hz,
        "mask": in_reach(uvw, freq_hz, grid).view(np.uint8),
        "pixsize_x": grid.pixel,
        "pixsize_y": grid.pixel,
        "epsilon": accuracy,
        "do_wgridding": True,
        "divide_by_n": False,
        "nthreads": 1,  # more threads would make the order of summation, and so CLEAN, random
    }


def _types(accuracy: float) -> tuple[type, type]:
    single = accuracy > SINGLE_PRECISION_LIMIT
    return (np.float32, np.complex64) if single else (np.float64, np.complex128)


def to_visibilities(image: Array, uvw: Array, freq_hz: Array, grid: Grid, accuracy: float) -> Array:
    """Predict the visibilities of an image (degridding).

    Parameters
    ----------
    image : array [y, x]
        In Jy/pixel. The same image is used for every channel.
    uvw : array [row, 3]
        In metres.
    freq_hz : array [channel]
    grid : Grid
    accuracy : float
        The relative error that is allowed.

    Returns
    -------
    complex array [row, channel]
        In Jy. They are zero beyond the grid's Nyquist limit.
    """
    pixels: Array = np.ascontiguousarray(image, _types(accuracy)[0])
    return np.asarray(wgridder.dirty2vis(dirty=pixels, **_arguments(uvw, freq_hz, grid, accuracy)))


def to_image(vis: Array, uvw: Array, freq_hz: Array, grid: Grid, accuracy: float) -> Array:
    """Sum visibilities into one image (gridding). This is the adjoint of `to_visibilities`.

    Parameters
    ----------
    vis : complex array [row, channel]
        Already multiplied by their weights.
    uvw : array [row, 3]
        In metres.
    freq_hz : array [channel]
    grid : Grid
    accuracy : float
        The relative error that is allowed.

    Returns
    -------
    array [y, x]
        The sum over rows and channels, not yet divided by the sum of the weights.
    """
    return np.asarray(
        wgridder.vis2dirty(
            vis=np.ascontiguousarray(vis, _types(accuracy)[1]),
            npix_x=grid.size,
            npix_y=grid.size,
            double_precision_accumulation=True,
            **_arguments(uvw, freq_hz, grid, accuracy),
        )
    )
