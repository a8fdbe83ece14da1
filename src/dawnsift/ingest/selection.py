"""Which channels and cells of a cube hold a measurement. The rest are left out, never zeros.

A value that is flagged by itself, in a channel and a cell that are otherwise sound, stays as a
hole with no weight. `ingest.filling` fills those in.
"""

from dataclasses import replace

import numpy as np

from dawnsift.core.cube import WeightedCube
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.ingest import channels
from dawnsift.ingest.dropped import listed_channels, with_dropped
from dawnsift.settings.data import Night
from dawnsift.settings.spectra import CellSelection

EMPTY = 1e-3  # of the largest weight: no more than the sidelobes of other cells
CHANNEL_WORTH = 8  # a band gives up 8% of its cells rather than 1% of its channels
MOST_HOLES = 1 / 3  # of a channel or of a cell


def _well_sampled(cube: WeightedCube, least: float) -> Array:
    """Which weights are near their cell's usual one, in cells that are near their ring's."""
    share = cube.weight / cube.weight.mean(axis=1, keepdims=True)
    usual, ring = np.median(share, axis=0), np.rint(cube.baseline * cube.field).astype(int)
    # A mean that is weighted by the weights themselves takes no notice of empty cells.
    dense = usual * np.bincount(ring, usual)[ring] > least**2 * np.bincount(ring, usual**2)[ring]
    return np.asarray((share > least * usual) & dense & (usual > EMPTY * usual.max()))


def _usable(cube: WeightedCube, least: float) -> Array:
    """Which values are well sampled, or are holes among values that are."""
    hole = cube.weight == 0
    sampled = _well_sampled(cube, least) if least else ~hole
    few_in_cell = hole.mean(axis=0) <= MOST_HOLES
    if not few_in_cell.any():
        return sampled
    few_in_channel = hole[:, few_in_cell].mean(axis=1, keepdims=True) <= MOST_HOLES
    return np.asarray(sampled | (hole & few_in_cell & few_in_channel & sampled.any(axis=0)))


def _rectangle(good: Array) -> tuple[Array, Array]:
    """Channels, and the cells that all of them hold. Those that would cost many cells go."""
    order = np.argsort(-good.sum(axis=1), kind="stable")
    shared = np.logical_and.accumulate(good[order], axis=0)
    last = np.argmax(np.arange(1.0, len(order) + 1) ** CHANNEL_WORTH * shared.sum(axis=1))
    return np.sort(order[: last + 1]), np.flatnonzero(shared[last])


def measured(cube: WeightedCube, data: Night, settings: CellSelection, name: str) -> WeightedCube:
    """Select the channels and cells to analyse: those that are asked for and are well sampled.

    What is left out for flags or poor sampling is added to the cube's `dropped`. `name` is the
    file's, for that record and for messages.

    Raises
    ------
    InputError
        If no cell is left, or fewer channels than a fit needs.
    """
    length, low, high = cube.baseline, settings.min_baseline, settings.max_baseline
    within = (length >= low) & (length <= high)
    if not within.any():
        held = f"{length.min():.4g} to {length.max():.4g}" if length.size else "none"
        raise InputError(
            f"{name} has no uv cell between cube.min_baseline and cube.max_baseline, {low:g} to "
            f"{high:g} wavelengths. Its own: {held}."
        )
    dropped = listed_channels(cube.dropped, cube.freq_hz, data, name)
    cube = cube.part(channels.wanted(cube.freq_hz, data), within)
    weighted = np.isfinite(cube.weight) & (cube.weight > 0)
    good = weighted & np.isfinite(cube.data) & (cube.data != 0)
    if not good.any():
        raise InputError(f"{name}: everything is flagged, in the band and baselines asked for.")
    # Shares of the data count each cell by its weight, so an empty cell counts for nothing.
    worth = np.median(np.where(weighted, cube.weight, 0)[weighted.any(axis=1)], axis=0)
    cube = replace(cube, data=np.where(good, cube.data, 0), weight=np.where(good, cube.weight, 0))

    live = good.any(axis=1), good.any(axis=0)
    usable = _usable(cube.part(*live), settings.min_sampling)
    rows, cells = (np.flatnonzero(a)[b] for a, b in zip(live, _rectangle(usable), strict=True))
    if len(rows) < channels.FEWEST or not cells.size:
        raise InputError(
            f"{name}: flags and sparse baselines leave {len(cells)} uv cells in "
            f"{channels.described(cube.freq_hz[rows])}. A fit needs {channels.FEWEST} channels."
        )
    unflagged, kept = np.sum(good * worth), np.sum(good[np.ix_(rows, cells)] * worth[cells])
    if unflagged:
        flagged = 1 - unflagged / np.sum(np.ones_like(good) * worth)
        dropped = with_dropped(dropped, name, "flagged, zero or not finite", flagged)
        reason = "in cells or channels that are poorly sampled or mostly flagged"
        dropped = with_dropped(dropped, name, reason, 1 - kept / unflagged)
    return replace(cube.part(rows, cells), dropped=dropped)
