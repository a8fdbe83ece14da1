"""Thermal noise, from the sensitivity of an SKA-Low station (Braun et al. 2019)."""

import numpy as np

from dawnsift.core.observation import Observation
from dawnsift.core.seeds import stream
from dawnsift.core.units import BOLTZMANN, JANSKY, Array
from dawnsift.errors import InputError
from dawnsift.telescope.layouts import tools21cm_table


def sefd_jy(freq_hz: Array) -> Array:
    """One station's system-equivalent flux density, 2 k T_sys / A_eff."""
    mhz, area_per_kelvin, _ = tools21cm_table("SEFD_SKAO-TEL-0000818-V2_SKA1.txt").T
    if freq_hz.min() < mhz[0] * 1e6 or freq_hz.max() > mhz[-1] * 1e6:
        raise InputError(f"band: the sensitivity table covers {mhz[0]:g} to {mhz[-1]:g} MHz only.")
    return 2 * BOLTZMANN / np.interp(freq_hz / 1e6, mhz, area_per_kelvin) / JANSKY


def noise_rms_jy(observation: Observation) -> Array:
    """The noise rms [channel] of the real or the imaginary part of one visibility.

    It is for one time sample, averaged over all the observation's nights.
    """
    seconds = observation.sample_s * observation.nights
    own, freq = observation.telescope.sefd_jy, observation.freq_hz
    sefd = np.full(len(freq), own) if own else sefd_jy(freq)
    return sefd / np.sqrt(2 * observation.channel_hz * seconds)


class Noise:
    """Noise for one time sample after another.

    Each channel has a stream of its own, named by its frequency, so the draws do not depend on
    how the band is split into jobs.
    """

    def __init__(self, observation: Observation, seed: int) -> None:
        self._observation = observation
        self._rms = noise_rms_jy(observation).astype(np.float32)
        self._streams = [stream(seed, round(freq)) for freq in observation.freq_hz]
        self._parts = 2 * len(observation.baselines[0])

    def __call__(self, mjd: float) -> Array:
        """Draw the next sample's complex noise [channel, baseline], in Jy."""
        draws = np.array([rng.standard_normal(self._parts, np.float32) for rng in self._streams])
        weight = np.interp(mjd, self._observation.times_mjd, self._observation.weights)
        return draws.view(np.complex64) * (self._rms[:, None] / np.float32(weight**0.5))
