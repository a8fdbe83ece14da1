"""The baselines and the k bins of a run, wherever its settings leave them to the data."""

import math

import numpy as np

from dawnsift.core.cosmology import Geometry
from dawnsift.core.cube import VisibilityCube
from dawnsift.core.units import Array, Settings
from dawnsift.errors import InputError

# What suits SKA-Low and LOFAR. Simulations have these, and so do gridded data that reach them.
STANDARD_BASELINES = {"min_baseline": 50, "max_baseline": 250, "bin_width": 25}
STANDARD_K_EDGES = [0.07, 0.1, 0.14, 0.19, 0.26, 0.36, 0.5, 0.7, 1.0]
# The same bins, continued both ways in steps of about the root of two.
K_EDGES = [0.0125, 0.018, 0.025, 0.035, 0.05, *STANDARD_K_EDGES, 1.4, 2, 2.8, 4, 5.6, 8, 11, 16]
FEWEST_STANDARD_CELLS = 10
MOST_BINS = 8
LEAST_SPAN = 5  # the longest baseline may always be this many times the shortest


def _filled(settings: Settings, values: Settings) -> Settings:
    return settings | {key: value for key, value in values.items() if settings[key] is None}


def standard_ranges(config: Settings) -> Settings:
    """The `cube` and `spectrum` settings of a simulation."""
    return {
        "cube": _filled(config["cube"], STANDARD_BASELINES),
        "spectrum": _filled(config["spectrum"], {"k_edges_h_mpc": STANDARD_K_EDGES}),
    }


def baseline_range(cube: Settings, lengths: Array | None, gridded: bool, name: str) -> Settings:
    """The `cube` settings for data with these baseline `lengths`, in wavelengths.

    Images have any length that their pixels hold, which None stands for. Data that do not suit the
    standard range give their own, less any baselines so long that foregrounds fill their delays.
    """
    low, high = STANDARD_BASELINES["min_baseline"], STANDARD_BASELINES["max_baseline"]
    within = 0 if lengths is None else np.sum((lengths >= low) & (lengths <= high))
    if lengths is None or not lengths.size or (gridded and within >= FEWEST_STANDARD_CELLS):
        cube = _filled(cube, STANDARD_BASELINES)
    else:
        cube = _filled(cube, {"min_baseline": math.floor(90 * lengths.min()) / 100})
        longest = min(1.02 * lengths.max(), max(high, LEAST_SPAN * cube["min_baseline"]))
        cube = _filled(cube, {"max_baseline": math.ceil(longest)})
        span = cube["max_baseline"] - cube["min_baseline"]
        bins = min(max(math.ceil(span / cube["min_baseline"]), 1), MOST_BINS)
        cube = _filled(cube, {"bin_width": span / bins})
    if cube["min_baseline"] >= cube["max_baseline"]:
        raise InputError(
            f"cube.min_baseline and cube.max_baseline must ascend, but for {name} they are "
            f"{cube['min_baseline']:g} and {cube['max_baseline']:g} wavelengths."
        )
    return cube


def k_range(freq_hz: Array, channels: int, cube: Settings) -> tuple[Array, Array]:
    """The least and the greatest k_perp, and every k_par, in h/Mpc. `channels` counts any gaps."""
    geometry, width = Geometry.of_band(freq_hz), np.ptp(freq_hz) / (channels - 1)
    k_perp = geometry.k_perp(np.array([cube["min_baseline"], cube["max_baseline"]]))
    return k_perp, geometry.k_par(np.arange(1, (channels + 1) // 2) / (channels * width))


def k_edges(
    spectrum: Settings, freq_hz: Array, channels: int, cube: Settings, gridded: bool
) -> Settings:
    """The `spectrum` settings. Single baselines get bins over all of their delays."""
    k_perp, k_par = k_range(freq_hz, channels, cube)
    low, high = np.hypot(k_perp, k_par[[0, -1]])
    edges = STANDARD_K_EDGES
    if not gridded or low >= edges[-1] or high <= edges[0]:
        first, last = np.searchsorted(K_EDGES, [low, high])
        edges = K_EDGES[max(first - 1, 0) : last + 1]
    return _filled(spectrum, {"k_edges_h_mpc": edges})


def ranges_of_cube(config: Settings, cube: VisibilityCube) -> Settings:
    """The `cube` and `spectrum` settings for a finished cube. Their bins reach all of its cells."""
    settings, lengths = dict(config["cube"]), cube.baseline
    settings = baseline_range(settings, lengths, cube.gridded, "the cube")
    width, low = settings["bin_width"], settings["min_baseline"]
    settings["min_baseline"] = low + width * min(0, math.floor((lengths.min() - low) / width))
    settings["max_baseline"] = max(settings["max_baseline"], lengths.max())
    channels = round(np.ptp(cube.freq_hz) / cube.channel_hz) + 1
    spectrum = k_edges(config["spectrum"], cube.freq_hz, channels, settings, cube.gridded)
    return {"cube": settings, "spectrum": spectrum}
