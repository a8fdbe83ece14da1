"""Diffuse Galactic emission: a large-scale sky, plus the small scales of Santos et al. 2005."""

from collections.abc import Iterable

import numpy as np

from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.units import Array

MEAN_K, MEAN_HZ, MEAN_INDEX = 390.0, 128e6, -2.8
# C_l = 700 mK^2 (1000 / l)^2.4 at 130 MHz, above l = 100.
POWER_K2, POWER_SLOPE, POWER_HZ, LOWEST_MULTIPOLE = 700e-6, 2.4, 130e6, 100
INDEX_MEAN, INDEX_SCATTER = -2.8, 0.1


def random_field(grid: Grid, rng: np.random.Generator) -> Array:
    """Draw the small-scale Galactic emission at 130 MHz, as a Gaussian field [y, x] in K.

    Its angular power spectrum is C_l = 700 mK^2 (1000 / l)^2.4, and zero below l = 100.
    """
    across, along = np.fft.fftfreq(grid.size, grid.pixel), np.fft.rfftfreq(grid.size, grid.pixel)
    multipole = 2 * np.pi * np.hypot(across[:, None], along)
    power = POWER_K2 * (1000 / np.maximum(multipole, LOWEST_MULTIPOLE)) ** POWER_SLOPE
    amplitude = np.sqrt(power) * (multipole >= LOWEST_MULTIPOLE) / grid.pixel
    white = rng.standard_normal((grid.size, grid.size))
    return np.fft.irfft2(np.fft.rfft2(white) * amplitude, white.shape)


def uniform_sky(freq_hz: Array) -> Array:
    """The mean Galactic brightness [channel, 1, 1] in K, for use in place of a sky map."""
    return MEAN_K * (freq_hz[:, None, None] / MEAN_HZ) ** MEAN_INDEX


def diffuse_sky(
    large_scales: Iterable[Array],
    grid: Grid,
    freq_hz: Array,
    inner_radius: float,
    rng: np.random.Generator,
) -> ImageCube:
    """Make the diffuse Galactic emission, by adding a random field to a large-scale sky.

    The field's spectral index is a second random field, with the same angular spectrum.

    Parameters
    ----------
    large_scales : iterable of arrays
        A plane in K for each channel, which broadcasts to [y, x].
    grid : Grid
    freq_hz : array [channel]
    inner_radius : float
        In radians. The sky is zero further than this from the centre.
    rng : Generator

    Returns
    -------
    ImageCube
        [channel, y, x] in K.
    """
    field, variation = random_field(grid, rng), random_field(grid, rng)
    index = INDEX_MEAN + INDEX_SCATTER * variation / variation.std()
    inner = grid.within(inner_radius)
    planes = np.empty((len(freq_hz), grid.size, grid.size), np.float32)
    for plane, freq, smooth in zip(planes, freq_hz, large_scales, strict=True):
        plane[...] = (smooth + field * (freq / POWER_HZ) ** index) * inner
    return ImageCube(planes, freq_hz, grid, "K")
