"""Visibilities of a sky in pixels: the beam times the sky, through the w-gridder."""

import numpy as np

from dawnsift.coordinates import complete_lmn
from dawnsift.image import ImageCube
from dawnsift.imaging import gridder
from dawnsift.telescope.beam import beam_power
from dawnsift.telescope.observation import Observation
from dawnsift.units import Array


class PixelPredictor:
    """Gives [channel, baseline] at any time, for a sky in Jy/pixel on the observation's channels.

    The sky is taken as band-limited, so baselines past its Nyquist limit see nothing. Bandwidth
    smearing is not applied.
    """

    def __init__(
        self, observation: Observation, sky: ImageCube, accuracy: float, beam: bool = True
    ) -> None:
        self._observation, self._accuracy, self._beam = observation, accuracy, beam
        self._grid = sky.grid
        self._lit = sky.data.any(axis=0)
        self._lmn = complete_lmn(*sky.grid.lm)[self._lit]
        self._flux = sky.data[:, self._lit]

    def __call__(self, mjd: float) -> Array:
        observation, flux = self._observation, self._flux
        if self._beam:
            flux = flux * beam_power(observation, mjd, self._lmn)
        uvw, image = observation.uvw(mjd), np.zeros(self._lit.shape)
        vis = np.empty((len(flux), len(uvw)), complex)
        for channel, freq in enumerate(observation.freq_hz[:, None]):
            image[self._lit] = flux[channel]
            vis[channel] = gridder.to_visibilities(image, uvw, freq, self._grid, self._accuracy).T
        return vis
