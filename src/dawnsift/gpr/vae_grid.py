"""The grid of reionisation models that the VAE is trained on."""

import itertools

import numpy as np

from dawnsift.seeds import stream
from dawnsift.units import Array, Settings

K_BINS = 12


def grid_models(settings: Settings) -> list[Settings]:
    """Every combination of the `grid` values in a shuffled order, or the first `models` of them."""
    names = sorted(settings["grid"])
    points = list(itertools.product(*(settings["grid"][name] for name in names)))
    order = stream(settings["seed"], "grid").permutation(len(points))[: settings["models"]]
    return [dict(zip(names, points[index], strict=True)) for index in order]


def k_edges(box: Settings) -> Array:
    """Shells in 1/Mpc from the box's longest wave to its Nyquist limit."""
    fundamental = 2 * np.pi / box["box_mpc"]
    return fundamental * np.r_[0.5, np.geomspace(1.9, box["cells"] / 2, K_BINS)]
