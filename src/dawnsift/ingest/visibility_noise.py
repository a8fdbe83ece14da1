"""Turning a file's weights, whose scale is arbitrary, into inverse variances, night by night."""

from collections.abc import Callable, Iterator
from functools import partial
from math import comb

import h5py
import numpy as np

from dawnsift.core.spans import spans
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.stokes_hdf5 import TILE
from dawnsift.imaging import CHUNK_VALUES
from dawnsift.ingest import CHANNEL_DIFFERENCES, NIGHT_DIFFERENCES, STOKES_V, TIME_DIFFERENCES
from dawnsift.ingest.smoothing import by_frequency
from dawnsift.settings.data import Night

ROWS = 2**19  # several times of the largest array
BETWEEN_NIGHTS_S = 4 * 3600
LONGEST_STEP_S = 61  # over a longer one, the sky no longer cancels
DIFFERENCE_WORTH = 0.3  # of an independent value, since neighbouring differences overlap
SKY_MARGIN = 1.02  # first differences that give this much more than fourth ones still hold sky

# Rows, channels, and estimates [row, channel] of the variance at unit weight; zero where unknown.
type Estimates = Iterator[tuple[Array, slice, Array]]
type Method = Callable[[h5py.Group, slice], Estimates]


def _stokes_v(group: h5py.Group, rows: slice) -> Estimates:
    for channels in spans(len(group["freq_hz"]), TILE[1]):
        yield np.arange(rows.stop - rows.start), channels, group["v_power"][rows, channels]


def _time_differences(group: h5py.Group, rows: slice, order: int) -> Estimates:
    """Channels are differenced too, `order` times, to remove what the Earth's turning leaves."""
    time, baseline = group["time_s"][rows], group["baseline"][rows]
    by_baseline = np.lexsort((time, baseline))
    step = np.diff(time[by_baseline])
    paired = (np.diff(baseline[by_baseline]) == 0) & (step > 0) & (step <= LONGEST_STEP_S)
    early, late = by_baseline[:-1][paired], by_baseline[1:][paired]
    for channels in spans(len(group["freq_hz"]), TILE[1]):
        vis, weight = group["vis"][rows, channels], group["weight"][rows, channels]
        variance = 1 / np.where(weight > 0, weight, np.nan)
        change, variance = vis[late] - vis[early], variance[late] + variance[early]
        own = min(order, vis.shape[1] - 1)
        runs = vis.shape[1] - own
        expected = sum(comb(own, n) ** 2 * variance[:, n : n + runs] for n in range(own + 1))
        estimates = np.nan_to_num(np.abs(np.diff(change, own, axis=1)) ** 2 / 2 / expected)
        for middle in {own // 2, (own + 1) // 2}:
            yield early, slice(channels.start + middle, channels.start + middle + runs), estimates


def _sums(group: h5py.Group, starts: Array, method: Method, pieces: list[slice]) -> Array:
    """The total [night, channel] of a method's estimates in some runs of rows, and their count."""
    total, count = sums = np.zeros((2, len(starts), len(group["freq_hz"])))
    for rows in pieces:
        night = np.searchsorted(starts, group["time_s"][rows], "right") - 1
        for used, channels, values in method(group, rows):
            for number in np.unique(night[used]):
                own = values[night[used] == number]
                total[number, channels] += own.sum(axis=0, dtype=float)
                count[number, channels] += np.count_nonzero(own, axis=0)
    return sums


def _differences_that_cancel_the_sky(group: h5py.Group, starts: Array) -> Method:
    """First differences of channels, unless the first rows show that the sky outlasts them."""
    first, fourth = (partial(_time_differences, order=order) for order in (1, 4))
    sample = spans(len(group["uvw"]), ROWS // 8)[:1]
    (rough, rough_count), (fine, fine_count) = (
        _sums(group, starts, each, sample).sum(axis=(1, 2)) for each in (first, fourth)
    )
    return fourth if rough * fine_count > SKY_MARGIN * fine * rough_count else first


def _levels(group: h5py.Group, starts: Array, method: str, name: str) -> Array:
    """The variance [night, channel] of a real part at unit weight."""
    freq, differences = group["freq_hz"][()], method == TIME_DIFFERENCES
    estimates = _differences_that_cancel_the_sky(group, starts) if differences else _stokes_v
    total, count = _sums(group, starts, estimates, spans(len(group["uvw"]), ROWS))
    if not count.any(axis=1).all():
        lack = (
            "unflagged times within a minute of each other" if differences else "Stokes V but zeros"
        )
        raise InputError(
            f"{name} gives no noise by {method}: it has no {lack}. Set data.noise to "
            f"{STOKES_V if differences else TIME_DIFFERENCES}, {NIGHT_DIFFERENCES}, "
            f"{CHANNEL_DIFFERENCES} or a cube."
        )
    worth = DIFFERENCE_WORTH if differences else 1
    return np.array(
        [by_frequency(freq, worth * t, worth * n) for t, n in zip(total, count, strict=True)]
    )


def calibrate_weights(group: h5py.Group, data: Night, name: str) -> None:
    """Rescale the weights of one spectral window of a working copy, in place, and store their sums.

    If `data.noise` is `stokes_v` or `time_differences`, the weights become the inverse variances of
    a real part, in 1/Jy^2. Otherwise they stay as they are. `name` is the file's, for messages.
    """
    rows, channels = group["weight"].shape
    pieces = spans(rows, min(ROWS, CHUNK_VALUES // channels))
    times = np.unique(np.concatenate([np.unique(group["time_s"][piece]) for piece in pieces]))
    starts = times[np.diff(times, prepend=-np.inf) > BETWEEN_NIGHTS_S]
    levels, total = np.ones((len(starts), channels)), np.zeros(channels)
    unflagged = any(group["weight"][piece].any() for piece in pieces)
    if unflagged and data.noise in (STOKES_V, TIME_DIFFERENCES):
        levels = _levels(group, starts, data.noise, name)
    for piece in pieces:
        night = np.searchsorted(starts, group["time_s"][piece], "right") - 1
        group["weight"][piece] = weight = group["weight"][piece] / levels[night]
        total += weight.sum(axis=0)
    group["total"] = total
