"""Which channels and cells of a cube hold a measurement. The rest are left out, never zeros."""

from dataclasses import replace

import numpy as np

from dawnsift.cube import WeightedCube
from dawnsift.errors import InputError
from dawnsift.ingest import channels
from dawnsift.units import Array, Settings

EMPTY = 1e-3  # of the largest weight: no more than the sidelobes of other cells
CHANNEL_WORTH = 8  # a band gives up 8% of its cells rather than 1% of its channels


def _well_sampled(cube: WeightedCube, least: float) -> Array:
    """Which weights are near their cell's usual one, in cells that are near their ring's."""
    share = cube.weight / cube.weight.mean(axis=1, keepdims=True)
    usual, ring = np.median(share, axis=0), np.rint(cube.baseline * cube.field).astype(int)
    # A mean that is weighted by the weights themselves takes no notice of empty cells.
    dense = usual * np.bincount(ring, usual)[ring] > least**2 * np.bincount(ring, usual**2)[ring]
    return np.asarray((share > least * usual) & dense & (usual > EMPTY * usual.max()))


def _rectangle(good: Array) -> tuple[Array, Array]:
    """Channels, and the cells that all of them hold. Those that would cost many cells go."""
    order = np.argsort(-good.sum(axis=1), kind="stable")
    shared = np.logical_and.accumulate(good[order], axis=0)
    last = np.argmax(np.arange(1.0, len(order) + 1) ** CHANNEL_WORTH * shared.sum(axis=1))
    return np.sort(order[: last + 1]), np.flatnonzero(shared[last])


def measured(cube: WeightedCube, data: Settings, settings: Settings, name: str) -> WeightedCube:
    """The part to analyse, by the `data` and `cube` settings. `name` is the file's."""
    length, low, high = cube.baseline, settings["min_baseline"], settings["max_baseline"]
    within = (length >= low) & (length <= high)
    if not within.any():
        held = f"{length.min():.4g} to {length.max():.4g}" if length.size else "none"
        raise InputError(
            f"{name} has no uv cell between cube.min_baseline and cube.max_baseline, {low:g} to "
            f"{high:g} wavelengths. Its own: {held}."
        )
    cube = cube.part(channels.wanted(cube.freq_hz, data), within)
    good = np.isfinite(cube.data) & np.isfinite(cube.weight) & (cube.weight > 0) & (cube.data != 0)
    if not good.any():
        raise InputError(f"{name}: everything is flagged, in the band and baselines asked for.")
    cube = replace(cube, weight=np.where(good, cube.weight, 0))
    cube = cube.part(good.any(axis=1), good.any(axis=0))
    least = settings["min_sampling"]
    cube = cube.part(*_rectangle(_well_sampled(cube, least) if least else cube.weight > 0))
    if len(cube.freq_hz) < channels.FEWEST or not cube.u.size:
        raise InputError(
            f"{name}: flags and sparse baselines leave {len(cube.u)} uv cells in "
            f"{channels.described(cube.freq_hz)}. A fit needs {channels.FEWEST} channels."
        )
    return cube
