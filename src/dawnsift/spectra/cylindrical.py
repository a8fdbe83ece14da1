"""Cylindrical power spectra of cubic boxes, whose last axis is the line of sight. k is in 1/Mpc."""

from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.spectrum_npz import GRID_KEYS, require

MOST_CELLS, MOST_BINS = 2048, 512  # along an axis
ROUNDING = 1e-6  # a mode this near an edge belongs to the bin above, or to the last one


def _membership(k: Array, edges: Array) -> Array:
    """The bin of each wavenumber, and one past the last for those in none."""
    number = np.digitize(k * (1 + ROUNDING), edges) - 1
    number[np.isclose(k, edges[-1], rtol=ROUNDING, atol=0)] = len(edges) - 2
    return np.where(number < 0, len(edges) - 1, number)


@dataclass(frozen=True, eq=False)
class CylindricalGrid:
    """The bins [k_perp, k_par] into which the Fourier modes of a cubic box are averaged.

    Attributes
    ----------
    box_mpc : float
        The comoving side of the box.
    cells : int
        The number of cells along a side.
    kperp_edges, kpar_edges : array [bin + 1]
        Ascending, in 1/Mpc.
    """

    box_mpc: float
    cells: int
    kperp_edges: Array
    kpar_edges: Array

    @classmethod
    def checked(cls, box_mpc: Any, cells: Any, kperp_edges: Any, kpar_edges: Any) -> Self:
        """Make a grid from a user's values, or raise an `InputError` that names the faulty one."""
        if np.size(box_mpc) != 1 or not 0 < np.ravel(box_mpc)[0] < np.inf:
            raise InputError(
                f"box_mpc must be one positive number, the cube's side, not {box_mpc}."
            )
        if np.size(cells) != 1 or np.ravel(cells)[0] not in range(2, MOST_CELLS + 1):
            raise InputError(f"cells must be one whole number up to {MOST_CELLS}, not {cells}.")
        edges = {
            "kperp_edges": np.asarray(kperp_edges, float),
            "kpar_edges": np.asarray(kpar_edges, float),
        }
        for name, values in edges.items():
            if values.ndim != 1 or not 2 <= len(values) <= MOST_BINS + 1:
                raise InputError(f"{name} must be a list of 2 to {MOST_BINS + 1} wavenumbers.")
            if not (np.all(np.diff(values) > 0) and values[0] >= 0 and np.isfinite(values[-1])):
                raise InputError(f"{name} must be finite, not negative, and ascending.")
        return cls(float(np.ravel(box_mpc)[0]), int(np.ravel(cells)[0]), *edges.values())

    @classmethod
    def logarithmic(cls, box_mpc: float, cells: int, bins: tuple[int, int] = (32, 16)) -> Self:
        """Make logarithmic bins from the box's fundamental mode to its Nyquist limit.

        `bins` gives their numbers in k_perp and in k_par.
        """
        unit = cls.checked(
            box_mpc, cells, *(np.geomspace(1, max(cells / 2, 2), count + 1) for count in bins)
        )
        return cls(
            unit.box_mpc,
            unit.cells,
            unit.kperp_edges * unit.fundamental,
            unit.kpar_edges * unit.fundamental,
        )

    @classmethod
    def of_paper(cls, box_mpc: float = 300, cells: int = 200) -> Self:
        """Make the 32 by 16 logarithmic bins of Breitman et al."""
        return cls(
            box_mpc, cells, np.geomspace(0.02, 1.6, 33), np.geomspace(1, 64, 17) * 2 * np.pi / 300
        )

    def matches(self, other: Self) -> bool:
        """Whether another grid has the same box, cells and bin edges, to within 0.1%."""
        pairs = zip(astuple(self), astuple(other), strict=True)
        return self.shape == other.shape and all(np.allclose(a, b, rtol=1e-3) for a, b in pairs)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of bins in k_perp and in k_par."""
        return len(self.kperp_edges) - 1, len(self.kpar_edges) - 1

    @property
    def fundamental(self) -> float:
        """The wavenumber of the box's longest wave, in 1/Mpc."""
        return 2 * np.pi / self.box_mpc

    @cached_property
    def _rings(self) -> tuple[Array, Array, Array, Array]:
        """The distinct k_perp of one plane, their counts and bins, and which each mode has."""
        steps = np.abs(np.fft.fftfreq(self.cells, 1 / self.cells)).round().astype(int)
        squares, which, counts = np.unique(
            steps[:, None] ** 2 + steps**2, return_inverse=True, return_counts=True
        )
        k = self.fundamental * np.sqrt(squares)
        return k, counts, _membership(k, self.kperp_edges), which.ravel()

    @cached_property
    def _planes(self) -> tuple[Array, Array]:
        """The k_par of the planes of a real transform, and how many each puts in each bin."""
        steps = np.arange(self.cells // 2 + 1)
        member = _membership(self.fundamental * steps, self.kpar_edges)
        signs = np.where(2 * steps % self.cells == 0, 1.0, 2.0)
        return self.fundamental * steps, (member[:, None] == np.arange(self.shape[1])) * signs[
            :, None
        ]

    def _over_rings(self, values: Array) -> Array:
        return np.bincount(self._rings[2], self._rings[1] * values, self.shape[0] + 1)[:-1]

    @cached_property
    def ring_modes(self) -> Array:
        """The number of modes [k_perp] that one plane of constant k_par has in each bin."""
        return self._over_rings(np.ones(1))

    @cached_property
    def modes(self) -> Array:
        """The number of modes [k_perp, k_par] in each bin.

        The modes k and -k count as two, although they are not independent.
        """
        counts = np.outer(self.ring_modes, self._planes[1].sum(axis=0))
        counts[0, 0] -= self.kperp_edges[0] <= 0 and self.kpar_edges[0] <= 0  # the box's mean
        return counts

    @property
    def centres(self) -> tuple[Array, Array]:
        """The centres of the k_perp bins and of the k_par bins, in 1/Mpc.

        Each is the geometric mean of its edges, or the midpoint if the bin starts at zero.
        """
        perp, par = (
            np.where(edges[:-1] > 0, np.sqrt(edges[:-1] * edges[1:]), edges[1:] / 2)
            for edges in (self.kperp_edges, self.kpar_edges)
        )
        return perp, par

    @cached_property
    def mean_k(self) -> tuple[Array, Array]:
        """The mean wavenumber of the modes in each k_perp bin and in each k_par bin, in 1/Mpc.

        A bin that has no modes gets its centre.
        """
        k, planes = self._planes
        sums = (
            (self._over_rings(self._rings[0]), self.ring_modes),
            (k @ planes, planes.sum(0)),
        )
        perp, par = (
            np.where(count > 0, total / np.maximum(count, 1), centre)
            for (total, count), centre in zip(sums, self.centres, strict=True)
        )
        return perp, par

    def above(self, mu_min: float) -> Array:
        """A mask [k_perp, k_par] of the bins whose centres have mu = k_par / k >= `mu_min`."""
        perp, par = self.centres
        return par / np.hypot(perp[:, None], par) >= mu_min

    @cached_property
    def _reduction(self) -> tuple[Any, Array]:
        from scipy.sparse import csr_array

        k, _, _, which = self._rings
        gather = csr_array((np.ones(len(which)), (which, np.arange(len(which)))))
        return gather, np.hypot(k[:, None], self._planes[0]) ** 3 * self.box_mpc**3 / (
            2 * np.pi**2 * self.cells**6
        )

    def spectrum(self, box: Array) -> Array:
        """The cylindrical power spectrum of a box, as Delta^2 = k^3 P / (2 pi^2).

        Parameters
        ----------
        box : array [cells, cells, cells]
            Its last axis is the line of sight.

        Returns
        -------
        array [k_perp, k_par]
            The mean over each bin's modes, in the square of the box's unit. It is NaN for a bin
            that has no modes.
        """
        from scipy.fft import rfftn

        if box.shape != (self.cells,) * 3:
            raise InputError(f"The box has the shape {box.shape}, not {self.cells} cells a side.")
        gather, scale = self._reduction
        parts = rfftn(np.asarray(box, float)).reshape(self.cells**2, -1).view(float)
        squares = gather @ np.square(parts, out=parts)
        by_ring = ((squares[:, ::2] + squares[:, 1::2]) * scale) @ self._planes[1]
        total = np.zeros((self.shape[0] + 1, self.shape[1]))
        np.add.at(total, self._rings[2], by_ring)
        return total[:-1] / np.where(self.modes > 0, self.modes, np.nan)

    def spherical_weights(self, edges: Array, mu_min: float = 0.0) -> tuple[Array, Array, Array]:
        """The weights that average the cylindrical bins into spherical k bins.

        Each cylindrical bin counts by its number of modes. Empty spherical bins are left out.

        Parameters
        ----------
        edges : array [edge]
            Of the spherical bins, in 1/Mpc.
        mu_min : float
            Only cylindrical bins with k_par / k of at least this are used.

        Returns
        -------
        k : array [k bin]
            The mean wavenumber, in 1/Mpc.
        modes : array [k bin]
            The number of modes.
        weights : array [k bin, k_perp, k_par]
            They add up to one in each k bin.
        """
        k = np.hypot(self.mean_k[0][:, None], self.mean_k[1])
        member = _membership(k, edges) == np.arange(len(edges) - 1)[:, None, None]
        counts = member * self.modes * self.above(mu_min)
        modes = counts.sum(axis=(1, 2))
        weights = counts[modes > 0] / modes[modes > 0, None, None]
        return np.sum(weights * k, axis=(1, 2)), modes[modes > 0], weights

    def spherical(self, delta2: Array, edges: Array, mu_min: float = 0.0) -> tuple[Array, Array]:
        """Average cylindrical spectra into spherical ones, with `spherical_weights`.

        Parameters
        ----------
        delta2 : array [..., k_perp, k_par]
        edges, mu_min
            As for `spherical_weights`.

        Returns
        -------
        k : array [k bin]
            The mean wavenumber, in 1/Mpc.
        delta2 : array [..., k bin]
            In the unit of the input.
        """
        k, _, weights = self.spherical_weights(edges, mu_min)
        return k, np.tensordot(np.where(self.modes > 0, delta2, 0), weights, ([-2, -1], [1, 2]))


def cubic_chunks(lightcone: Array, centres: Array) -> list[Array]:
    """Cut a cube [y, x, slice] out of a lightcone around each of the slice indices `centres`."""
    side = len(lightcone)
    starts = np.asarray(centres) - side // 2
    if np.any(starts < 0) or np.any(starts + side > lightcone.shape[2]):
        raise InputError("The lightcone is too short to hold a cube around each redshift.")
    return [lightcone[..., start : start + side] for start in starts]


def grid_in(arrays: dict[str, Array], path: str | Path) -> CylindricalGrid:
    """The grid that the `arrays` of an archive describe. `path` is the archive's, for a message."""
    require(arrays, GRID_KEYS, path)
    return CylindricalGrid.checked(*(arrays[key] for key in GRID_KEYS))
