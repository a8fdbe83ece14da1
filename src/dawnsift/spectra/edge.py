"""The taper on the edge of the transformed field.

A sharp edge spreads each baseline over the whole uv plane. Foregrounds on long baselines have
large delays, so they would pass for signal in the cells that are analysed.
"""

from collections.abc import Iterable

import numpy as np

from dawnsift.core.image import Grid
from dawnsift.core.units import Array

EDGE_DEG = 0.2
HARMLESS_WAVELENGTHS = 150  # beyond the longest baseline that is analysed
HARMLESS_SHARE = 0.01  # of the weight


def has_far_baselines(psfs: Iterable[Array], field: Grid, longest: float) -> bool:
    """Whether the images hold baselines so long that the field's edge must be tapered.

    Only weight that changes with frequency does harm, so the PSFs of several channels are compared.

    Parameters
    ----------
    psfs : iterable of arrays [y, x]
        Those of a few channels, on the pixels of `field`.
    field : Grid
    longest : float
        The longest baseline that is analysed, in wavelengths.
    """
    window = np.outer(*[np.hanning(field.size + 1)[:-1]] * 2)
    weights = [np.abs(np.fft.rfft2(psf * window)) for psf in psfs]
    if not (weights := [each / each.sum() for each in weights if each.sum() > 0]):
        return False
    v, u = np.fft.fftfreq(field.size, field.pixel), np.fft.rfftfreq(field.size, field.pixel)
    far = np.hypot(u, v[:, None]) > longest + HARMLESS_WAVELENGTHS
    return bool(np.ptp(weights, axis=0)[far].sum() > HARMLESS_SHARE)


def edge_profile(field: Grid, edge_deg: float) -> Array:
    """The taper [pixel] along one axis: one, falling as half a cosine over the outer `edge_deg`."""
    inward = np.degrees(-field.offsets[0] - np.abs(field.offsets))
    share = inward / min(edge_deg, inward.max()) if edge_deg else np.ones(field.size)
    return np.sin(np.pi / 2 * np.minimum(share, 1)) ** 2
