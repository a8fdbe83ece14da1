"""Visibilities [row, channel] of a sky in pixels, at whatever baselines a user's file has."""

import numpy as np

from dawnsift.core.image import ImageCube
from dawnsift.core.units import Array
from dawnsift.ingest.beams import beam_of
from dawnsift.nufft.ducc import in_reach
from dawnsift.nufft.passes import Degridding
from dawnsift.settings.data import BeamSetting

ACCURACY = 1e-7


def from_pixels(sky: ImageCube, beam: BeamSetting, uvw: Array, freq_hz: Array) -> Array:
    """Predict the visibilities of a sky in pixels, seen through a primary beam.

    Parameters
    ----------
    sky : ImageCube
        In K or Jy/pixel.
    beam : BeamSetting
        As `data.beam` gives it. Nothing is seen beyond the edge of a beam's file.
    uvw : array [row, 3]
        In metres.
    freq_hz : array [channel]

    Returns
    -------
    complex array [row, channel]
        In Jy. They are zero beyond the Nyquist limit of the sky's pixels.
    """

    def seen(channels: Array) -> Array:
        beams = [np.nan_to_num(beam_of(beam).power(sky.grid, freq)) for freq in channels]
        return sky.as_fluxes(channels).data * beams

    predict = Degridding(sky.grid, seen, ACCURACY, len(uvw))
    return predict(uvw, freq_hz) * in_reach(uvw, freq_hz, sky.grid)
