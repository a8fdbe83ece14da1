"""The grid of reionisation models that the VAE is trained on."""

import itertools

import numpy as np

from dawnsift.core.cosmology import Cosmology
from dawnsift.core.seeds import stream
from dawnsift.core.units import Array
from dawnsift.settings.gpr import VaeSettings
from dawnsift.settings.instrument import BandSettings
from dawnsift.settings.plain import plain
from dawnsift.settings.sky import Box
from dawnsift.settings.spectra import CubeSettings
from dawnsift.spectra.cylindrical import CylindricalGrid

K_BINS = 12


def grid_models(settings: VaeSettings) -> list[dict[str, float]]:
    """List the combinations of the `grid` values in a shuffled order, up to `models` of them."""
    grid = plain(settings.grid)
    names = sorted(grid)
    points = list(itertools.product(*(grid[name] for name in names)))
    order = stream(settings.seed, "grid").permutation(len(points))[: settings.models]
    return [dict(zip(names, points[index], strict=True)) for index in order]


def analysed_k_perp(band: BandSettings, cube: CubeSettings, cosmology: Cosmology) -> list[float]:
    """The lowest and the highest k_perp that the `cube` settings keep, in 1/Mpc.

    They are rounded, so that similar runs can share one trained VAE.
    """
    baselines = np.array([cube.shortest, cube.longest])
    return np.round(cosmology.h * cosmology.geometry(band.freq_hz).k_perp(baselines), 3).tolist()


class SeenSpectrum:
    """The spherical spectrum of a box, over the modes that the telescope's estimator uses.

    The velocity gradient makes the signal several times stronger along the line of sight, where
    those modes gather as k grows. An average over whole shells would give the kernel too flat a
    shape. `k_perp` is the range that the telescope measures, in 1/Mpc.
    """

    def __init__(self, box: Box, k_perp: list[float]) -> None:
        step, half = 2 * np.pi / box.box_mpc, box.cells // 2
        across = np.linspace(min(k_perp[0], step), max(k_perp[1], 1.5 * step), K_BINS + 1)
        self._grid = CylindricalGrid(box.box_mpc, box.cells, across, step * (np.arange(half) + 0.5))
        self._edges = step * np.r_[1, np.geomspace(2.4, half, K_BINS)]

    def __call__(self, cells: Array) -> tuple[Array, Array]:
        """The mean k in 1/Mpc and Delta^2 in mK^2, each [k bin], of a cube [y, x, slice] in mK."""
        return self._grid.spherical(self._grid.spectrum(cells), self._edges)
