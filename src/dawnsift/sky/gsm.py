"""GSM2016 on a grid of pixels."""

from collections.abc import Iterator

import numpy as np
from astropy.coordinates import SkyCoord
from astropy_healpix import HEALPix, npix_to_nside
from scipy import ndimage
from scipy.interpolate import PchipInterpolator

from dawnsift.core.coordinates import to_radec
from dawnsift.core.image import Grid
from dawnsift.core.units import Array, jy_per_kelvin

SAMPLES_PER_PIXEL = 4
SMOOTHING_PIXELS = 0.8  # Gaussian sigma; it leaves 3e-6 of the pattern of HEALPix's pixels
REACH = 6  # of that Gaussian, in sigma


def _smooth_patches(maps: Array, grid: Grid) -> Array:
    """Each map on the grid, with no trace of its pixels' edges, which would show as power."""
    healpix = HEALPix(npix_to_nside(maps.shape[1]), order="nested")
    step = healpix.pixel_resolution.to_value("rad") / SAMPLES_PER_PIXEL
    sigma = SMOOTHING_PIXELS * SAMPLES_PER_PIXEL
    margin = int(REACH * sigma) + 8
    coarse = Grid(2 * (int(grid.size * grid.pixel / step / 2) + margin), step, grid.centre)
    l, m = np.clip(coarse.lm, -0.7, 0.7)
    galactic = SkyCoord(*to_radec(l, m, grid.centre), unit="rad").galactic
    pixels, weights = healpix.bilinear_interpolation_weights(galactic.l, galactic.b)
    position = grid.offsets / step + coarse.size // 2
    where = np.meshgrid(position, position, indexing="ij")
    patches = [
        ndimage.gaussian_filter(np.sum(each[pixels] * weights, 0), sigma, truncate=REACH)
        for each in maps
    ]
    return np.array(
        [ndimage.map_coordinates(each, where, order=5, mode="nearest") for each in patches]
    )


def gsm_sky(maps: Array, spectra: Array, grid: Grid, freq_hz: Array) -> Iterator[Array]:
    """Yield the Global Sky Model's brightness [y, x] in K, for each channel in turn.

    `maps` and `spectra` are as `formats.gsm.read_gsm` returns them. The spectra are interpolated in
    ln frequency, as pygdsm does.
    """
    patches = _smooth_patches(maps, grid)
    known = np.r_[np.log(spectra[1:2]), spectra[2:]]
    curve = PchipInterpolator(np.log(1e9 * spectra[0]), known, axis=1)
    for freq in freq_hz:
        log_scale, *weights = curve(np.log(freq))
        yield 1e6 * np.exp(log_scale) * np.tensordot(weights, patches, 1) / jy_per_kelvin(freq, 1)
