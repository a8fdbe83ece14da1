"""The station beam: an element pattern times the array factor, normalised at the phase centre."""

from dataclasses import replace

import finufft
import numpy as np
from numpy.polynomial import chebyshev

from dawnsift.core.interpolation import from_nodes, terms_needed
from dawnsift.core.observation import Observation
from dawnsift.core.units import LIGHT_SPEED, Array

ACCURACY = 1e-9
POINTS_PER_TRANSFORM = 2**20
MOST_TIMES = 16  # that a mean beam is taken over


def _element_power(element: str, horizon: Array) -> Array:
    above = horizon[:, 2] > 0
    if element == "isotropic":
        return above.astype(float)
    along = horizon[:, :2]  # cosines to the east-west and north-south dipoles
    pattern = np.cos(np.pi / 2 * along) ** 2 / np.maximum(1 - along**2, 1e-30)
    return above * pattern.mean(axis=1)


def _array_power(antennas: Array, offset: Array, freq_hz: Array) -> Array:
    """|array factor|^2 as [channel, direction], for east and north offsets from the pointing."""
    x, y = np.ascontiguousarray(antennas.T)
    weights = np.full(len(x), 1 / len(x), dtype=complex)
    power = np.empty((len(freq_hz), len(offset)))
    step = max(1, POINTS_PER_TRANSFORM // len(freq_hz))
    for start in range(0, len(offset), step):
        part = slice(start, start + step)
        s, t = (np.outer(2 * np.pi * freq_hz / LIGHT_SPEED, axis) for axis in offset[part].T)
        factor = finufft.nufft2d3(x, y, weights, s.ravel(), t.ravel(), eps=ACCURACY, nthreads=1)
        power[:, part] = np.abs(factor.reshape(s.shape)) ** 2
    return power


def beam_power(observation: Observation, mjd: float, lmn: Array) -> Array:
    """Compute the station's power beam, |E|^2, at one time.

    Parameters
    ----------
    observation : Observation
    mjd : float
        The time, as a modified Julian date.
    lmn : array [direction, 3]
        Direction cosines about the phase centre.

    Returns
    -------
    array [channel, direction]
        It is one at the phase centre and zero below the horizon. If the phase centre itself is
        below the horizon, it is zero everywhere.
    """
    telescope, freq = observation.telescope, observation.freq_hz
    horizon = observation.to_horizon(np.vstack([[0.0, 0.0, 1.0], lmn]), mjd)
    element = _element_power(telescope.element, horizon)
    if element[0] == 0:
        return np.zeros((len(freq), len(lmn)))
    offset = horizon[1:, :2] - horizon[0, :2]
    middle, half = (freq[0] + freq[-1]) / 2, (freq[-1] - freq[0]) / 2
    reach = 2 * np.hypot(*telescope.antennas.T).max() * np.hypot(*offset.T).max(initial=0)
    count = terms_needed(np.pi * reach * half / LIGHT_SPEED, ACCURACY)
    if count >= len(freq):
        return _array_power(telescope.antennas, offset, freq) * (element[1:] / element[0])
    # The beam is smooth in frequency, so a few evaluations give every channel.
    nodes = chebyshev.chebpts1(count)
    at_nodes = _array_power(telescope.antennas, offset, middle + half * nodes)
    return from_nodes(count, (freq - middle) / half) @ (at_nodes * (element[1:] / element[0]))


def mean_beam(observation: Observation, lmn: Array) -> Array:
    """The power beam [channel, direction], averaged over times spread evenly along the track.

    `lmn` holds direction cosines [direction, 3] about the phase centre.
    """
    count = min(MOST_TIMES, observation.samples)
    times = replace(observation, samples=count, nodes=None).times_mjd
    return np.asarray(sum(beam_power(observation, mjd, lmn) for mjd in times)) / count
