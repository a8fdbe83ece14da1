"""Visibilities of a sky in pixels: the beam times the sky, Fourier transformed."""

import numpy as np

from dawnsift.core.coordinates import complete_lmn
from dawnsift.core.image import ImageCube
from dawnsift.core.observation import Observation
from dawnsift.core.units import Array
from dawnsift.nufft import FEWEST_CHANNELS, ducc
from dawnsift.telescope.beam import beam_power
from dawnsift.telescope.snapshot import FlatSnapshot


class PixelPredictor:
    """A predictor of the visibilities of a sky in Jy/pixel, on the observation's channels.

    Call it with a time in MJD to get the visibilities [channel, baseline] in Jy. `accuracy` is the
    relative accuracy of the Fourier transform.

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
        self._flux = np.ascontiguousarray(sky.data[:, self._lit].T)

    def __call__(self, mjd: float) -> Array:
        observation, flux, freq = self._observation, self._flux, self._observation.freq_hz
        uvw = observation.uvw(mjd)
        vis = np.zeros((len(uvw), len(freq)), complex)
        held = ducc.in_reach(uvw, freq, self._grid)
        rows = held.any(axis=1)
        if not (len(flux) and rows.any()):
            return vis.T
        if self._beam:
            flux = flux * beam_power(observation, mjd, self._lmn).T
        snapshot = FlatSnapshot(uvw[rows], freq, self._lmn, self._accuracy)
        if len(freq) >= FEWEST_CHANNELS and snapshot.is_small:
            vis[rows] = snapshot.visibilities(flux)
            vis[~held] = 0
            return vis.T
        image = np.zeros(self._lit.shape)
        for channel, own in enumerate(freq[:, None]):
            image[self._lit] = flux[:, channel]
            vis[:, [channel]] = ducc.to_visibilities(image, uvw, own, self._grid, self._accuracy)
        return vis.T
