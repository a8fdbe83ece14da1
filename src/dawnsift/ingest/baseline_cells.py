"""Which visibilities are averaged together when there is no imaging.

A cell is one redundant group of baselines in one block of sidereal time. Two visibilities of a
statistically uniform sky, seen through a Gaussian beam of width sigma and phased to one direction,
have the correlation

    rho = exp(-(pi sigma du)^2 - (d / 2 sigma)^2),

where du is the separation of their baselines in wavelengths, and d the angle between their beams.
The groups and the blocks are as large as keeps the loss of power, 1 - rho, under 1% on average. Any
beam counts as the Gaussian whose square has the same integral, pi sigma^2.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from dawnsift.core.coordinates import local_axes
from dawnsift.core.units import Array
from dawnsift.formats.correlations import Pointing

TIME_LOSS, REDUNDANCY_LOSS = 0.007, 0.003  # of the signal's power, at most
SAMPLED_CELLS = 500


def earth_frame(uvw: Array, sidereal: Array, pointing: Pointing) -> Array:
    """Rotate baselines `uvw` [row, 3] into a frame fixed to the Earth, with the pole as third axis.

    `sidereal` [row] is each row's sidereal angle, in radians. The baselines keep their unit.
    """
    longitude = np.zeros(1) if pointing.drifts else -sidereal
    return np.asarray((uvw[:, None] @ local_axes(longitude, pointing.centre[1]))[:, 0])


def _redundant_groups(baselines: Array, tolerance: float) -> Array:
    """One baseline [group, 3] for each set within the tolerance of it or of its reverse."""
    _, first = np.unique(np.rint(baselines / (tolerance / 4)), True, axis=0)
    distinct, leaders = baselines[np.sort(first)], []
    tree, free = KDTree(distinct), np.ones(len(distinct), bool)
    for number, baseline in enumerate(distinct):
        if free[number]:
            leaders.append(baseline)
            for members in tree.query_ball_point([baseline, -baseline], tolerance):
                free[members] = False
    return np.array(leaders)


@dataclass(frozen=True)
class BaselineCells:
    """The redundant groups of baselines and the blocks of time, which all the nights share.

    A cell is one group in one block, and has one number. All angles are in radians.
    """

    pointing: Pointing
    sigma: float  # the beam's width, in radians
    wavelength_m: float  # at the middle of the band
    baselines: Array  # [group, 3] in metres, in the `earth_frame`
    start: float  # the sidereal angle at which the first block starts
    span: float  # from there to the end of the last
    blocks: Array  # [group]: how many blocks the span is split into

    @classmethod
    def of(
        cls,
        pointing: Pointing,
        baselines: Array,
        sidereal: Array,
        beam_sr: float,
        wavelength_m: float,
    ) -> Self:
        """Choose the groups and the blocks for some data.

        Parameters
        ----------
        pointing : Pointing
        baselines : array [pair, 3]
            In metres, in the `earth_frame`.
        sidereal : array [time]
            The sidereal angles that have data, in radians.
        beam_sr : float
            The integral of the beam's square.
        wavelength_m : float
            At the middle of the band.
        """
        sigma, dec = np.sqrt(beam_sr / np.pi), pointing.centre[1]
        tolerance_m = np.sqrt(REDUNDANCY_LOSS) / (np.pi * sigma) * wavelength_m
        groups = _redundant_groups(baselines, tolerance_m)
        # The span leaves out the longest part of the day that has no data.
        angles = np.unique(sidereal)
        gaps = np.diff(angles, append=angles[0] + 2 * np.pi)
        start, span = angles[(gaps.argmax() + 1) % len(angles)], 2 * np.pi - gaps.max()
        # How fast a baseline's u and v change, and the beam moves, for each radian that the Earth
        # turns. Tracked data may be a drift scan that was phased, so their beam may move too.
        u, v, w = local_axes(0, dec) @ groups.T / wavelength_m
        drifting = np.hypot(u * np.sin(dec), v * np.sin(dec) - w * np.cos(dec))
        speed = drifting if pointing.drifts else np.hypot(*groups[:, :2].T) / wavelength_m
        loss_rate = (np.pi * sigma * speed) ** 2 + (np.cos(dec) / (2 * sigma)) ** 2
        # Two moments of a block of length T are T^2 / 6 apart in the mean square.
        blocks = np.floor(span * np.sqrt(loss_rate / (6 * TIME_LOSS))).astype(int) + 1
        return cls(pointing, sigma, wavelength_m, groups, start, max(span, 1e-9), blocks)

    def groups_of(self, baselines: Array) -> tuple[Array, Array]:
        """Each baseline's group [pair], and whether it is the reverse of that group's baseline.

        `baselines` [pair, 3] are in metres, in the `earth_frame`.
        """
        _, nearest = KDTree(np.r_[self.baselines, -self.baselines]).query(baselines)
        return nearest % len(self.baselines), nearest >= len(self.baselines)

    def cells_of(self, group: Array, sidereal: Array) -> Array:
        """The number [row] of each row's cell, from its group and its sidereal angle in radians.

        Within a group, the numbers rise with time.
        """
        elapsed = (sidereal - self.start + 1e-9) % (2 * np.pi) / self.span
        block = np.minimum(elapsed * self.blocks[group], self.blocks[group] - 1).astype(np.int64)
        return np.asarray(block * len(self.baselines) + group)

    def middles(self, cells: Array) -> Array:
        """The sidereal angle [cell] at the middle of each cell's block, in radians."""
        block, group = np.divmod(cells, len(self.baselines))
        return np.asarray(self.start + (block + 0.5) / self.blocks[group] * self.span)

    def uv(self, cells: Array) -> Array:
        """Each cell's u and v [2, cell] in wavelengths, at the middle of its block and the band."""
        longitude = np.zeros(1) if self.pointing.drifts else -self.middles(cells)
        baselines = self.baselines[cells % len(self.baselines), :, None] / self.wavelength_m
        return np.asarray((local_axes(longitude, self.pointing.centre[1]) @ baselines)[:, :2, 0].T)

    def correlation(self, cells: Array) -> float:
        """How many cells hold one independent sample of the sky.

        This is the mean, over these cells, of the sum of rho^2 between one cell and all of them.
        """
        moved = self.pointing.drifts * np.cos(self.pointing.centre[1]) * self.middles(cells)
        places = np.c_[np.pi * self.sigma * self.uv(cells).T, moved / (2 * self.sigma)]
        sample = places[:: max(1, len(places) // SAMPLED_CELLS)]
        both_halves = KDTree(np.r_[places, places * [-1, -1, 1]])
        near = KDTree(sample).sparse_distance_matrix(both_halves, 2.0, output_type="ndarray")
        return float(np.sum(np.exp(-2 * near["v"] ** 2)) / len(sample))
