"""The noise variance of a cube: the inverse of its weights, times smooth levels."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from dawnsift.core.cube import WeightedCube
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.ingest import CHANNEL_DIFFERENCES, TIME_DIFFERENCES, channels
from dawnsift.ingest.smoothing import by_baseline, by_frequency

FOURTH_DIFFERENCE = np.array([1, -4, 6, -4, 1])
DIFFERENCE_WORTH = 0.38  # of an independent value, since neighbouring differences overlap
LEAST_SHARE = 0.01  # of the noise in two nights' difference, that either night is given
# The default of `data.noise_error`, by the source of the noise. Channel differences cannot tell
# noise from a nearly white signal, so none of what they give is surely noise.
NOISE_ERRORS = {TIME_DIFFERENCES: 0.03, CHANNEL_DIFFERENCES: 1.0}
OTHER_NOISE_ERROR = 0.1


def noise_error(source: object) -> float:
    """The fractional error of a noise variance that comes from this `noise` setting."""
    return NOISE_ERRORS.get(str(source), OTHER_NOISE_ERROR)


def smoothed(cube: WeightedCube, estimate: Array, name: str, worth: float = 1.0) -> Array:
    """Smooth rough estimates of the noise variance.

    The result is one over the cube's weights, times a level that depends on frequency and one that
    depends on baseline length.

    Parameters
    ----------
    cube : WeightedCube
    estimate : array [channel, cell]
        Of the variance of the real or the imaginary part, in K^2. It is NaN where unknown.
    name : str
        The file, for messages.
    worth : float
        How many independent values each estimate counts for.

    Returns
    -------
    array [channel, cell]
        The variance in K^2. It is infinite where the cube has no weight.
    """
    known = np.isfinite(estimate) & (estimate > 0) & (cube.weight > 0)
    if not known.any():
        raise InputError(f"{name} gives no noise: everything in it is flagged or zero.")
    ratio, count = worth * np.where(known, estimate, 0) * cube.weight, worth * known
    spectral = by_frequency(cube.freq_hz, ratio.sum(1), count.sum(1))[:, None]
    radial = by_baseline(cube.baseline, (ratio / spectral).sum(0), count.sum(0))
    spectral = by_frequency(cube.freq_hz, (ratio / radial).sum(1), count.sum(1))[:, None]
    return np.asarray(spectral * radial * cube.relative_variance)


def matched(cube: WeightedCube, other: WeightedCube, name: str | Path) -> Array:
    """The values [channel, cell] of `other` on the channels and cells of `cube`.

    They are NaN where it has none. An `InputError` that gives its `name` is raised if it lacks a
    channel, or is on another uv grid.
    """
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
    """Estimate the noise variance [channel, cell] of a real part, in K^2, from a cube of noise.

    `noise` is either a realisation of the noise, whose power is smoothed, or ps_eor's cube of its
    standard deviation, which is not. `name` is its file, for messages.
    """
    values = matched(cube, noise, name)
    estimate, held = np.abs(values) ** 2 / 2, cube.weight > 0
    if np.all(values[held].real > 0) and np.all(values[held].imag == 0):
        return np.where(held, estimate, np.inf)
    if np.mean(values[held] == cube.data[held]) > 0.5:
        raise InputError(
            f"{name} is given as the noise, but holds the same values as the data. The noise must "
            "have no sky in it, as Stokes V has none."
        )
    return smoothed(cube, estimate, name)


def half_difference(even: WeightedCube, odd: WeightedCube, name: str) -> WeightedCube:
    """A realisation of the noise: half the difference of the even and the odd time steps' cubes."""
    values = (even.data - matched(even, odd, name)) / 2
    return replace(even, data=values, weight=np.where(np.isfinite(values), even.weight, 0))


def _runs(values: Array) -> Array:
    return np.lib.stride_tricks.sliding_window_view(values, len(FOURTH_DIFFERENCE), axis=0)


def _fourth_differences(cube: WeightedCube, values: Array) -> Array:
    """Scaled so that the cube's own noise has one variance. They are NaN across any gap."""
    known = np.where(cube.weight > 0, values, np.nan)
    scale = (_runs(cube.relative_variance) @ FOURTH_DIFFERENCE**2) ** -0.5
    differences = _runs(known) @ FOURTH_DIFFERENCE * scale
    longest = (len(FOURTH_DIFFERENCE) - 0.5) * np.diff(cube.freq_hz).min()
    differences[np.ptp(_runs(cube.freq_hz), axis=1) > longest] = np.nan
    return np.asarray(differences)


def from_channel_differences(cube: WeightedCube, name: str) -> Array:
    """Estimate the noise variance [channel, cell] of a real part, in K^2, from the data alone.

    It uses fourth differences between neighbouring channels. They remove smooth foregrounds, but
    any sky that changes from one channel to the next is counted as noise.
    """
    width, ratio = len(FOURTH_DIFFERENCE), np.abs(_fourth_differences(cube, cube.data)) ** 2 / 2
    if np.isnan(ratio).all():
        raise InputError(f"{name} has no {width} channels in a row, which their differences need.")
    padded = np.pad(ratio, ((width // 2, width // 2), (0, 0)), constant_values=np.nan)
    return smoothed(cube, padded * cube.relative_variance, name, DIFFERENCE_WORTH)


def from_night_difference(cube: WeightedCube, other: Array, name: str) -> Array:
    """Estimate the noise variance [channel, cell] of a real part, in K^2, from two nights.

    `other` [channel, cell] is the second night in K, with NaN where it is flagged. The sky and the
    signal cancel in the nights' difference. Its channels are differenced too, which removes what is
    smooth and changes between nights. This night's share of the rest is the part that correlates
    with this night.
    """
    change = cube.data - other
    own, both = (_fourth_differences(cube, each) for each in (cube.data, change))
    share = np.nansum((own * both.conj()).real) / max(np.nansum(np.abs(both) ** 2), 1e-300)
    share = np.clip(share, LEAST_SHARE, 1 - LEAST_SHARE)
    return from_channel_differences(replace(cube, data=change * np.sqrt(share)), name)
