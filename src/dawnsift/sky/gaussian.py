"""A sky that is a Gaussian field of a given power spectrum, to inject."""

import math
from collections.abc import Callable

import numpy as np
from scipy import fft

from dawnsift.core.cosmology import Cosmology
from dawnsift.core.cube import VisibilityCube
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.units import Array

WIDEST = 0.5  # radius in radians
OVERSAMPLING = 1.5  # of the longest baseline
PADDING = 1.25  # along frequency, so that the band's ends are not neighbours


def sky_about(cube: VisibilityCube) -> Grid:
    """Choose the pixels of a sky to inject into a cube.

    The grid is twice as wide as the cube's field, up to about a radian, to hold the beam's main
    lobe. Its pixels resolve the cube's longest baseline.
    """
    pixel = 0.5 / (OVERSAMPLING * cube.baseline.max())
    return Grid(32 * math.ceil(2 * min(cube.field, WIDEST) / pixel / 32), pixel, cube.centre)


def gaussian_sky(
    delta2_mk2: Callable[[Array], Array],
    grid: Grid,
    freq_hz: Array,
    cosmology: Cosmology,
    rng: np.random.Generator,
) -> ImageCube:
    """Draw a sky that is an isotropic Gaussian field with a given power spectrum.

    Parameters
    ----------
    delta2_mk2 : callable
        Delta^2 as a function of k in h/Mpc.
    grid : Grid
    freq_hz : array [channel]
        They must be evenly spaced.
    cosmology : Cosmology
    rng : Generator

    Returns
    -------
    ImageCube
        [channel, y, x] in K. It is zero outside a disc that fits the grid, whose radius is at most
        half a radian.
    """
    geometry, depth = cosmology.geometry(freq_hz), math.ceil(PADDING * len(freq_hz))
    across, along = geometry.per_radian * grid.pixel, geometry.per_hz * (freq_hz[1] - freq_hz[0])
    k_perp = (
        2
        * np.pi
        * np.hypot(fft.fftfreq(grid.size, across)[:, None], fft.rfftfreq(grid.size, across))
    )
    modes = fft.rfftn(rng.standard_normal((depth, grid.size, grid.size), np.float32))
    for plane, k_par in zip(modes, 2 * np.pi * fft.fftfreq(depth, along), strict=True):
        k = np.hypot(k_perp, k_par) + 1e-30
        plane *= (k_perp > 0) * np.sqrt(
            2e-6 * np.pi**2 * delta2_mk2(k) / k**3 / (across**2 * along)
        )
    planes = fft.irfftn(modes)[: len(freq_hz)]
    return ImageCube(planes * grid.within(min(WIDEST, grid.offsets[-1])), freq_hz, grid, "K")
