"""Turning a file's weights, whose scale is arbitrary, into inverse variances, night by night."""

from collections.abc import Iterator

import h5py
import numpy as np

from dawnsift.errors import InputError
from dawnsift.formats.stokes_hdf5 import TILE
from dawnsift.imaging import CHUNK_VALUES
from dawnsift.ingest import CHANNEL_DIFFERENCES, STOKES_V, TIME_DIFFERENCES
from dawnsift.ingest.smoothing import by_frequency
from dawnsift.spans import spans
from dawnsift.units import Array, Settings

ROWS = 2**19  # several times of the largest array
BETWEEN_NIGHTS_S = 4 * 3600
LONGEST_STEP_S = 61  # over a longer one, the sky no longer cancels
DIFFERENCE_WORTH = 0.3  # of an independent value, since neighbouring differences overlap

# Rows, channels, and estimates [row, channel] of the variance at unit weight; zero where unknown.
type Estimates = Iterator[tuple[Array, slice, Array]]


def _stokes_v(group: h5py.Group, rows: slice) -> Estimates:
    for channels in spans(len(group["freq_hz"]), TILE[1]):
        yield np.arange(rows.stop - rows.start), channels, group["v_power"][rows, channels]


def _time_differences(group: h5py.Group, rows: slice) -> Estimates:
    """Neighbouring channels are differenced too, which removes what the Earth's turning leaves."""
    time, baseline = group["time_s"][rows], group["baseline"][rows]
    order = np.lexsort((time, baseline))
    step = np.diff(time[order])
    paired = (np.diff(baseline[order]) == 0) & (step > 0) & (step <= LONGEST_STEP_S)
    early, late = order[:-1][paired], order[1:][paired]
    for channels in spans(len(group["freq_hz"]), TILE[1]):
        vis, weight = group["vis"][rows, channels], group["weight"][rows, channels]
        variance = 1 / np.where(weight > 0, weight, np.nan)
        change, variance = vis[late] - vis[early], variance[late] + variance[early]
        if vis.shape[1] == 1:
            yield early, channels, np.nan_to_num(np.abs(change) ** 2 / 2 / variance)
            continue
        squares = np.abs(np.diff(change, axis=1)) ** 2 / 2
        estimates = np.nan_to_num(squares / (variance[:, 1:] + variance[:, :-1]))
        yield early, slice(channels.start, channels.stop - 1), estimates
        yield early, slice(channels.start + 1, channels.stop), estimates


def _levels(group: h5py.Group, starts: Array, method: str, name: str) -> Array:
    """The variance [night, channel] of a real part at unit weight."""
    freq, differences = group["freq_hz"][()], method == TIME_DIFFERENCES
    total, count = np.zeros((2, len(starts), len(freq)))
    for rows in spans(len(group["uvw"]), ROWS):
        night = np.searchsorted(starts, group["time_s"][rows], "right") - 1
        for used, channels, values in (_time_differences if differences else _stokes_v)(
            group, rows
        ):
            for number in np.unique(night[used]):
                own = values[night[used] == number]
                total[number, channels] += own.sum(axis=0, dtype=float)
                count[number, channels] += np.count_nonzero(own, axis=0)
    if not count.any(axis=1).all():
        lack = (
            "unflagged times within a minute of each other" if differences else "Stokes V but zeros"
        )
        raise InputError(
            f"{name} gives no noise by {method}: it has no {lack}. Set data.noise to "
            f"{STOKES_V if differences else TIME_DIFFERENCES}, {CHANNEL_DIFFERENCES} or a cube."
        )
    worth = DIFFERENCE_WORTH if differences else 1
    return np.array(
        [by_frequency(freq, worth * t, worth * n) for t, n in zip(total, count, strict=True)]
    )


def calibrate_weights(group: h5py.Group, data: Settings, name: str) -> None:
    """Rescale a window's weights if the `data` settings take the noise from the visibilities."""
    rows, channels = group["weight"].shape
    pieces = spans(rows, min(ROWS, CHUNK_VALUES // channels))
    times = np.unique(np.concatenate([np.unique(group["time_s"][piece]) for piece in pieces]))
    starts = times[np.diff(times, prepend=-np.inf) > BETWEEN_NIGHTS_S]
    levels, total = np.ones((len(starts), channels)), np.zeros(channels)
    unflagged = any(group["weight"][piece].any() for piece in pieces)
    if unflagged and data["noise"] in (STOKES_V, TIME_DIFFERENCES):
        levels = _levels(group, starts, data["noise"], name)
    for piece in pieces:
        night = np.searchsorted(starts, group["time_s"][piece], "right") - 1
        group["weight"][piece] = weight = group["weight"][piece] / levels[night]
        total += weight.sum(axis=0)
    group["total"] = total
