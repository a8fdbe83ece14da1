"""The noise variance of a cube: the inverse of its weights, times smooth levels."""

from pathlib import Path

import numpy as np

from dawnsift.cube import WeightedCube
from dawnsift.errors import InputError
from dawnsift.ingest import channels
from dawnsift.ingest.smoothing import by_baseline, by_frequency
from dawnsift.units import Array

FOURTH_DIFFERENCE = np.array([1, -4, 6, -4, 1])
DIFFERENCE_WORTH = 0.38  # of an independent value, since neighbouring differences overlap


def smoothed(cube: WeightedCube, estimate: Array, name: str, worth: float = 1.0) -> Array:
    """The variance [channel, cell] of a real part, from estimates that are NaN where unknown."""
    known = np.isfinite(estimate) & (estimate > 0)
    if not known.any():
        raise InputError(f"{name} gives no noise: everything in it is flagged or zero.")
    ratio, count = worth * np.where(known, estimate * cube.weight, 0), worth * known
    spectral = by_frequency(cube.freq_hz, ratio.sum(1), count.sum(1))[:, None]
    radial = by_baseline(cube.baseline, (ratio / spectral).sum(0), count.sum(0))
    spectral = by_frequency(cube.freq_hz, (ratio / radial).sum(1), count.sum(1))[:, None]
    return np.asarray(spectral * radial / cube.weight)


def matched(cube: WeightedCube, other: WeightedCube, name: str | Path) -> Array:
    """Another cube's values on this one's channels and cells; NaN where it has none."""
    rows = channels.positions(cube.freq_hz, other.freq_hz)
    if rows.min() < 0:
        raise InputError(
            f"{name} is on other channels than the data: it has {channels.described(other.freq_hz)}"
            f", and lacks the data's at {cube.freq_hz[rows < 0][0] / 1e6:.8g} MHz."
        )
    ours, theirs = (np.rint((each.u + 1j * each.v) * each.field) for each in (cube, other))
    _, here, there = np.intersect1d(ours, theirs, return_indices=True)
    if not np.isclose(cube.field, other.field, rtol=1e-4) or not here.size:
        raise InputError(
            f"{name} is on another uv grid than the data: its field is "
            f"{np.degrees(other.field):.4g} degrees wide, and theirs {np.degrees(cube.field):.4g}."
        )
    values = np.full(cube.data.shape, np.nan, complex)
    values[:, here] = np.where(other.weight > 0, other.data, np.nan)[np.ix_(rows, there)]
    return values


def from_cube(cube: WeightedCube, noise: WeightedCube, name: str) -> Array:
    """From a realisation of the noise, or from ps_eor's cube of its standard deviation."""
    values = matched(cube, noise, name)
    estimate = np.abs(values) ** 2 / 2
    if np.all(values.real > 0) and np.all(values.imag == 0):
        return estimate
    return smoothed(cube, estimate, name)


def from_channel_differences(cube: WeightedCube, name: str) -> Array:
    """From what changes between neighbouring channels, which includes any sky that does."""
    width = len(FOURTH_DIFFERENCE)

    def runs(values: Array) -> Array:
        return np.lib.stride_tricks.sliding_window_view(values, width, axis=0)

    squares = np.abs(runs(cube.data) @ FOURTH_DIFFERENCE) ** 2 / 2
    ratio = squares / (runs(1 / cube.weight) @ FOURTH_DIFFERENCE**2)
    ratio[np.ptp(runs(cube.freq_hz), axis=1) > (width - 0.5) * np.diff(cube.freq_hz).min()] = np.nan
    if np.isnan(ratio).all():
        raise InputError(f"{name} has no {width} channels in a row, which their differences need.")
    padded = np.pad(ratio, ((width // 2, width // 2), (0, 0)), constant_values=np.nan)
    return smoothed(cube, padded / cube.weight, name, DIFFERENCE_WORTH)
