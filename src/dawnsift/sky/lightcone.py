"""From comoving cells to angle and frequency."""

import numpy as np
import tools21cm
from scipy import ndimage
from scipy.interpolate import make_interp_spline

from dawnsift import cosmology
from dawnsift.image import Grid, ImageCube
from dawnsift.units import Array


def _channel_distances(freq_hz: Array) -> Array:
    """Comoving distances in Mpc from tools21cm, which is first given our cosmology."""
    tools21cm.set_hubble_h(cosmology.LITTLE_H)
    tools21cm.set_omega_matter(cosmology.OMEGA_MATTER)
    return np.atleast_1d(tools21cm.z_to_cdist(cosmology.redshift(freq_hz)))


def _resample(plane: Array, box_mpc: float, pixel_mpc: float, size: int) -> Array:
    """A periodic plane on new pixels, by its Fourier series, less the modes that would alias."""
    waves = np.fft.fftfreq(len(plane), box_mpc / len(plane))
    held = np.abs(waves) < min(0.5 / pixel_mpc, 0.4999 * len(plane) / box_mpc)
    positions = (np.arange(size) - size // 2) * pixel_mpc + box_mpc / 2
    series = np.exp(2j * np.pi * np.outer(positions, waves[held])) / len(plane)
    return np.asarray((series @ np.fft.fft2(plane)[np.ix_(held, held)] @ series.T).real)


def observed_sky(
    cells_mk: Array,
    distances_mpc: Array,
    box_mpc: float,
    grid: Grid,
    freq_hz: Array,
    inner_radius: float,
) -> ImageCube:
    """The inner sky in kelvin, from a lightcone [y, x, slice]. Beyond the box, it repeats.

    tools21cm gives each channel's distance, and so its angular scale. Its own resampling is not
    used: that rounds the box to an odd number of pixels, which makes the sky jump between channels.
    """
    distances = _channel_distances(freq_hz)
    cells_per_channel = round(abs(np.diff(distances).mean()) / np.diff(distances_mpc).mean())
    if cells_per_channel > 1:
        cells_mk = ndimage.uniform_filter1d(cells_mk, cells_per_channel, axis=2)
    along_sight = make_interp_spline(distances_mpc, cells_mk, k=3, axis=2)
    inner = grid.within(inner_radius)
    planes = np.empty((len(freq_hz), grid.size, grid.size), np.float32)
    for plane, distance in zip(planes, distances, strict=True):
        angular = _resample(along_sight(distance), box_mpc, grid.pixel * distance, grid.size)
        plane[...] = 1e-3 * angular * inner
    return ImageCube(planes, freq_hz, grid, "K")
