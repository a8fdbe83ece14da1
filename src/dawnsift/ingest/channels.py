"""Choosing, joining and matching channels."""

from collections.abc import Iterable

import numpy as np

from dawnsift.core.units import Array
from dawnsift.settings.data import Night

SAME_HZ = 10.0  # channels this close are one
FEWEST, MOST = 8, 1024  # in a band
MOST_VALUES = 2**24  # channels times cells, in a band


def in_band(freq_hz: Array, data: Night) -> Array:
    """Which channels are in the band of the `data` settings. It holds its lower end only."""
    low, high = 1e6 * np.array(data.band_mhz or [-np.inf, np.inf]) - SAME_HZ
    return np.asarray((freq_hz >= low) & (freq_hz < high))


def wanted(freq_hz: Array, data: Night) -> Array:
    """Which are in the band, and not in any range of `flagged_mhz`, ends included."""
    kept = in_band(freq_hz, data)
    for low, high in 1e6 * np.reshape(data.flagged_mhz, (-1, 2)):
        kept &= (freq_hz < low - SAME_HZ) | (freq_hz > high + SAME_HZ)
    return kept


def union(lists: Iterable[Array]) -> Array:
    """The distinct channels, ascending."""
    every = np.sort(np.concatenate([np.empty(0), *lists]))
    return every[np.diff(every, prepend=-np.inf) > SAME_HZ]


def positions(freq_hz: Array, among: Array) -> Array:
    """Where each channel is among ascending ones; -1 if it is not."""
    nearest = np.searchsorted(among, freq_hz - SAME_HZ).clip(max=len(among) - 1)
    return np.where(np.abs(among[nearest] - freq_hz) <= SAME_HZ, nearest, -1)


def described(freq_hz: Array) -> str:
    low, high = (f"{freq / 1e6:.8g}" for freq in (freq_hz.min(), freq_hz.max()))
    if len(freq_hz) == 1:
        return f"1 channel at {low} MHz"
    return f"{len(freq_hz)} channels from {low} to {high} MHz"
