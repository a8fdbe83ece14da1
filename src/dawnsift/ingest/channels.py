"""Choosing, joining and matching channels."""

from collections.abc import Iterable

import numpy as np

from dawnsift.core.units import Array
from dawnsift.settings.data import Night

SAME_HZ = 10.0  # channels this close are one
FEWEST, MOST = 8, 1024  # in a band
MOST_VALUES = 2**24  # channels times cells, in a band


def in_band(freq_hz: Array, data: Night) -> Array:
    """A mask [channel] of the frequencies in `data.band_mhz`, which includes only its lower end."""
    low, high = 1e6 * np.array(data.band_mhz or [-np.inf, np.inf]) - SAME_HZ
    return np.asarray((freq_hz >= low) & (freq_hz < high))


def wanted(freq_hz: Array, data: Night) -> Array:
    """A mask [channel] of the frequencies that are in the band and not in `data.flagged_mhz`.

    A flagged range includes both of its ends.
    """
    kept = in_band(freq_hz, data)
    for low, high in 1e6 * np.reshape(data.flagged_mhz, (-1, 2)):
        kept &= (freq_hz < low - SAME_HZ) | (freq_hz > high + SAME_HZ)
    return kept


def union(lists: Iterable[Array]) -> Array:
    """Merge arrays of frequencies in Hz into one ascending array of the distinct channels."""
    every = np.sort(np.concatenate([np.empty(0), *lists]))
    return every[np.diff(every, prepend=-np.inf) > SAME_HZ]


def positions(freq_hz: Array, among: Array) -> Array:
    """The index of each of `freq_hz` in the ascending frequencies `among`, or -1 if absent."""
    nearest = np.searchsorted(among, freq_hz - SAME_HZ).clip(max=len(among) - 1)
    return np.where(np.abs(among[nearest] - freq_hz) <= SAME_HZ, nearest, -1)


def described(freq_hz: Array) -> str:
    """Describe channels for a message, as in "64 channels from 120 to 126.3 MHz"."""
    low, high = (f"{freq / 1e6:.8g}" for freq in (freq_hz.min(), freq_hz.max()))
    if len(freq_hz) == 1:
        return f"1 channel at {low} MHz"
    return f"{len(freq_hz)} channels from {low} to {high} MHz"
