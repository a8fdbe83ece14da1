"""The baselines and the k bins of a run, wherever its settings leave them to the data."""

import math
from dataclasses import replace

import numpy as np

from dawnsift.core.cosmology import Cosmology
from dawnsift.core.cube import VisibilityCube
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.settings.spectra import (
    STANDARD_K_EDGES,
    STANDARD_LONGEST,
    STANDARD_SHORTEST,
    CubeSettings,
    SpectrumSettings,
)
from dawnsift.settings.whole import Settings

# The standard bins, continued both ways in steps of about the root of two.
K_EDGES = (0.0125, 0.018, 0.025, 0.035, 0.05, *STANDARD_K_EDGES, 1.4, 2, 2.8, 4, 5.6, 8, 11, 16)
FEWEST_STANDARD_CELLS = 10
MOST_BINS = 8
LEAST_SPAN = 5  # the longest baseline may always be this many times the shortest


def standard_baselines(cube: CubeSettings) -> CubeSettings:
    """Fill in the standard baselines, wherever the settings give none."""
    return replace(
        cube, min_baseline=cube.shortest, max_baseline=cube.longest, bin_width=cube.width
    )


def baseline_range(
    cube: CubeSettings, lengths: Array | None, gridded: bool, name: str
) -> CubeSettings:
    """Fill in the baselines for data that have these `lengths`, in wavelengths.

    Images have any length that their pixels hold, which None stands for. Data that do not suit the
    standard range give their own, less any baselines so long that foregrounds fill their delays.
    """
    held = np.empty(0) if lengths is None else lengths
    standard = np.sum((held >= STANDARD_SHORTEST) & (held <= STANDARD_LONGEST))
    if held.size and not (gridded and standard >= FEWEST_STANDARD_CELLS):
        low = cube.min_baseline or math.floor(90 * held.min()) / 100
        useful = min(1.02 * held.max(), max(STANDARD_LONGEST, LEAST_SPAN * low))
        high = cube.max_baseline or math.ceil(useful)
        bins = min(max(math.ceil((high - low) / low), 1), MOST_BINS)
        width = cube.bin_width or (high - low) / bins
        cube = replace(cube, min_baseline=low, max_baseline=high, bin_width=width)
    if cube.shortest >= cube.longest:
        raise InputError(
            f"cube.min_baseline and cube.max_baseline must ascend, but for {name} they are "
            f"{cube.shortest:g} and {cube.longest:g} wavelengths."
        )
    return standard_baselines(cube)


def k_range(
    freq_hz: Array, channels: int, cube: CubeSettings, cosmology: Cosmology
) -> tuple[Array, Array]:
    """The least and the greatest k_perp, and every k_par, in h/Mpc. `channels` counts any gaps."""
    geometry, width = cosmology.geometry(freq_hz), np.ptp(freq_hz) / (channels - 1)
    k_perp = geometry.k_perp(np.array([cube.shortest, cube.longest]))
    return k_perp, geometry.k_par(np.arange(1, (channels + 1) // 2) / (channels * width))


def with_k_edges(
    spectrum: SpectrumSettings, k_perp: Array, k_par: Array, gridded: bool
) -> SpectrumSettings:
    """Fill in the k bins for a `k_range`. Single baselines get bins over all of their delays."""
    low, high = np.hypot(k_perp, k_par[[0, -1]])
    edges: tuple[float, ...] = STANDARD_K_EDGES
    if not gridded or low >= edges[-1] or high <= edges[0]:
        first, last = np.searchsorted(K_EDGES, [low, high])
        edges = K_EDGES[max(first - 1, 0) : last + 1]
    return replace(spectrum, k_edges_h_mpc=spectrum.k_edges_h_mpc or edges)


def with_ranges_of(cube: VisibilityCube, settings: Settings) -> Settings:
    """Fill in the baselines and the k bins for a finished cube, so that they reach all its cells."""
    lengths = cube.baseline
    own = baseline_range(settings.cube, lengths, cube.gridded, "the cube")
    low = own.shortest + own.width * min(0, math.floor((lengths.min() - own.shortest) / own.width))
    own = replace(own, min_baseline=low, max_baseline=max(own.longest, lengths.max()))
    channels = round(np.ptp(cube.freq_hz) / cube.channel_hz) + 1
    spectrum = with_k_edges(
        settings.spectrum, *k_range(cube.freq_hz, channels, own, cube.cosmology), cube.gridded
    )
    return replace(settings, cube=own, spectrum=spectrum)
