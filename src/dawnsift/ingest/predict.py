"""Visibilities [row, channel] of a sky, at whatever baselines a user's file has."""

import finufft
import numpy as np

from dawnsift.core import ellipse
from dawnsift.core.catalogue import Catalogue
from dawnsift.core.coordinates import Direction, tangent_projection, to_lmn
from dawnsift.core.image import ImageCube
from dawnsift.core.units import LIGHT_SPEED, Array
from dawnsift.ingest.beams import beam_of
from dawnsift.nufft.ducc import in_reach
from dawnsift.nufft.passes import Degridding
from dawnsift.settings.data import BeamSetting

ACCURACY = 1e-7


def from_catalogue(sources: Catalogue, centre: Direction, uvw: Array, freq_hz: Array) -> Array:
    """The fluxes are apparent ones."""
    offsets = to_lmn(sources.ra, sources.dec, centre) - [0, 0, 1]
    projection = tangent_projection(sources.ra, sources.dec, centre)
    covariance = ellipse.transform(projection, ellipse.to_covariance(sources.shape))
    flux, wavenumbers = sources.flux_at(freq_hz), 2 * np.pi * freq_hz / LIGHT_SPEED
    point, vis = sources.shape[:, 0] == 0, np.zeros((len(uvw), len(freq_hz)), complex)
    for channel, k in enumerate(wavenumbers if point.any() else []):
        (l, m, n), (u, v, w) = (np.ascontiguousarray(each.T) for each in (offsets[point], k * uvw))
        fluxes = flux[channel, point].astype(complex)
        vis[:, channel] = finufft.nufft3d3(l, m, n, fluxes, u, v, w, eps=ACCURACY, nthreads=1)
    for source in np.flatnonzero(~point):
        width = np.sum(uvw[:, :2] @ covariance[source] * uvw[:, :2], axis=1) / 2
        exponent = np.outer(1j * uvw @ offsets[source], wavenumbers)
        vis += flux[:, source] * np.exp(exponent - np.outer(width, wavenumbers**2))
    return vis


def from_pixels(sky: ImageCube, beam: BeamSetting, uvw: Array, freq_hz: Array) -> Array:
    """The sky is seen through `beam`, and not at all beyond the edge of a beam's file."""

    def seen(channels: Array) -> Array:
        beams = [np.nan_to_num(beam_of(beam).power(sky.grid, freq)) for freq in channels]
        return sky.as_fluxes(channels).data * beams

    predict = Degridding(sky.grid, seen, ACCURACY, len(uvw))
    return predict(uvw, freq_hz) * in_reach(uvw, freq_hz, sky.grid)
