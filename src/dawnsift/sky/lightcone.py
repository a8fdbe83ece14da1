"""From comoving cells to angle and frequency."""

import numpy as np
import tools21cm

from dawnsift.core.cosmology import Cosmology, redshift
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.units import Array
from dawnsift.sky.resample import channel_means, resample_plane


def channel_distances(freq_hz: Array, cosmology: Cosmology) -> Array:
    """The comoving distance [channel], in Mpc, of the 21-cm line at each frequency.

    It comes from tools21cm, whose global h and matter density are first set to this cosmology's.
    """
    tools21cm.set_hubble_h(cosmology.h)
    tools21cm.set_omega_matter(cosmology.omega_matter)
    return np.atleast_1d(tools21cm.z_to_cdist(redshift(freq_hz)))


def observed_sky(
    cells_mk: Array,
    distances_mpc: Array,
    box_mpc: float,
    cosmology: Cosmology,
    grid: Grid,
    freq_hz: Array,
    inner_radius: float,
) -> ImageCube:
    """Resample a lightcone from comoving cells onto the telescope's pixels and channels.

    tools21cm gives each channel's distance, and so its angular scale. Its own resampling is not
    used: that rounds the box to an odd number of pixels, which makes the sky jump between channels.

    Parameters
    ----------
    cells_mk : array [y, x, slice]
        The brightness temperature.
    distances_mpc : array [slice]
        The comoving distance of each slice, in ascending order.
    box_mpc : float
        The comoving width of the lightcone. Beyond it, the sky repeats.
    cosmology : Cosmology
    grid : Grid
    freq_hz : array [channel]
    inner_radius : float
        In radians. The sky is zero further than this from the centre.

    Returns
    -------
    ImageCube
        [channel, y, x] in K.
    """
    distances = channel_distances(freq_hz, cosmology)
    along_sight = channel_means(cells_mk, distances_mpc, abs(np.diff(distances).mean()))
    inner = grid.within(inner_radius)
    planes = np.empty((len(freq_hz), grid.size, grid.size), np.float32)
    for plane, distance in zip(planes, distances, strict=True):
        angular = resample_plane(along_sight(distance), box_mpc, grid.pixel * distance, grid.size)
        plane[...] = 1e-3 * angular * inner
    return ImageCube(planes, freq_hz, grid, "K")
