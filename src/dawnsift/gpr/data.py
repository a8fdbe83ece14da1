"""A cube as the Gaussian processes see it: groups of cells that share a covariance."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.gpr.axes import Axes
from dawnsift.spectra.gridding import beam_factors
from dawnsift.spectra.power import baseline_bins

NOISE_SPREAD = 2.5  # the largest ratio of two single baselines' noise variances within a bin


@dataclass(frozen=True)
class CellGroup:
    """Cells of one baseline bin that were observed on the same nights.

    The real and the imaginary part of each cell are independent draws along frequency. Each is
    called a column. Values are divided by `GroupedData.scale_k`, so they have no dimension.
    """

    bin: int  # the number of the baseline bin
    cells: Array  # where they are in the cube
    nights: Array  # the numbers of the nights that hold them
    channels: Array  # the cube's channels that any of those nights holds
    lag_index: Array  # [channel, channel]: see `Axes`
    columns: Array  # [night, channel, real parts then imaginary parts]; zero where flagged
    noise: Array  # [night, channel]: the cells' mean noise variance; infinite where flagged

    @property
    def column_count(self) -> int:
        """The number of columns: a real and an imaginary one for each cell."""
        return 2 * len(self.cells)

    @property
    def held(self) -> Array:
        """Whether each night holds each channel, as [night, channel]."""
        return np.isfinite(self.noise)

    @property
    def mean_noise(self) -> Array:
        """The noise variance [channel] of the inverse-variance mean of the nights."""
        return 1 / np.sum(1 / self.noise, axis=0)

    @property
    def mean_columns(self) -> Array:
        """The inverse-variance mean of the nights, as [channel, column]."""
        return np.einsum("nc,ncj->cj", self.mean_noise / self.noise, self.columns)

    def with_data(self, visibilities: Array) -> Self:
        """This group with other data, given for the whole cube as [night, channel, cell].

        The visibilities must already be divided by `GroupedData.scale_k`.
        """
        own = visibilities[np.ix_(self.nights, self.channels, self.cells)] * self.held[..., None]
        return replace(self, columns=np.concatenate([own.real, own.imag], axis=2))


def _by_label(cells: Array, labels: Array) -> list[Array]:
    """Split cells by their labels [label, cell]."""
    _, number = np.unique(labels, axis=1, return_inverse=True)
    return [cells[number == each] for each in range(number.max() + 1)]


def _bins(cube: VisibilityCube, edges: Array) -> tuple[list[Array], Array]:
    """The cells of each bin, and its baseline length.

    Neighbouring cells of a uv grid have much the same noise. But a redundant group's depends on how
    many baselines it has, so those bins are split by their noise, and get their cells' mean length.
    """
    bins, middles = baseline_bins(cube.baseline, edges)
    if cube.gridded:
        return bins, middles
    level = np.log(cube.noise_variance.mean(axis=0)) / np.log(NOISE_SPREAD)
    steps = (np.floor(level[cells] - level[cells].min())[None] for cells in bins)
    bins = [
        part for cells, step in zip(bins, steps, strict=True) for part in _by_label(cells, step)
    ]
    return bins, np.array([cube.baseline[cells].mean() for cells in bins])


def _group(cube: VisibilityCube, axes: Axes, number: int, cells: Array, scale: float) -> CellGroup:
    noise = cube.night_variance[:, :, cells].mean(axis=2) / scale**2
    nights, channels = (np.flatnonzero(np.isfinite(noise).any(axis=axis)) for axis in (1, 0))
    lags = axes.lag_index
    if len(channels) < len(lags):
        lags = lags[np.ix_(channels, channels)]
    noise = noise[np.ix_(nights, channels)]
    return CellGroup(number, cells, nights, channels, lags, np.empty(0), noise)


def noise_correlation(cube: VisibilityCube) -> float:
    """The number of uv cells that hold one independent sample of the noise.

    It is <W^4> / <W^2>^2, where W is the taper on the field.
    """
    return float(beam_factors(np.ones(1), cube.window)["beam_correlation"])


@dataclass(frozen=True)
class GroupedData:
    """The data that a model is fitted to, as groups of cells that share a covariance.

    The visibilities are divided by `scale_k`, so variances are in units of `scale_k` squared. Other
    docstrings call these "the data's units".
    """

    groups: list[CellGroup]
    axes: Axes
    scale_k: float  # the standard deviation of the cube's real part
    night_count: int
    correlation: float  # how many cells hold one independent sample of the sky
    noise_correlation: float  # the same for the noise, which only a taper on the field correlates
    noise_error: float  # the fractional error of the noise variance

    @classmethod
    def of(cls, cube: VisibilityCube, edges: Array) -> Self:
        """Group a cube's cells by their baseline length and by the nights that hold them.

        Parameters
        ----------
        cube : VisibilityCube
            The visibilities, in kelvin.
        edges : array [edge]
            The edges of the baseline bins, in wavelengths. Cells outside them are left out.

        Raises
        ------
        InputError
            If no cell is within the edges, or the data are constant or not finite.
        """
        bins, baseline = _bins(cube, edges)
        scale = float(cube.data.real.std())
        if not bins or not 0 < scale < np.inf:
            raise InputError("The cube has no finite, varying data in the range of baselines.")
        noise = np.array([cube.noise_variance[:, cells].mean() for cells in bins])
        axes = Axes(
            cube.freq_hz, baseline, noise, float(np.clip(edges[0], 10, 1000)), cube.cosmology
        )
        observed = np.isfinite(cube.night_variance.min(axis=1))
        groups = [
            _group(cube, axes, number, cells, scale)
            for number, in_bin in enumerate(bins)
            for cells in _by_label(in_bin, observed[:, in_bin])
        ]
        nights = cube.night_data
        correlations = cube.beam_correlation, noise_correlation(cube)
        empty = cls(groups, axes, scale, len(nights), *correlations, cube.noise_error)
        return empty.with_data(nights)

    def with_data(self, visibilities: Array) -> Self:
        """A copy that holds other visibilities, with the same cells, flags, noise and scale.

        Parameters
        ----------
        visibilities : complex array [night, channel, cell] or [channel, cell]
            In kelvin, for every cell of the cube. With no night axis, every night gets the same.
        """
        shape = self.night_count, *visibilities.shape[-2:]
        scaled = np.broadcast_to(visibilities / self.scale_k, shape)
        return replace(self, groups=[group.with_data(scaled) for group in self.groups])

    def power_correlation(self, sky_share: Array) -> Array:
        """The factor by which correlation between cells raises the variance of a power estimate.

        `sky_share` is the fraction of that power which comes from the sky, and so has passed
        through the primary beam. The result has the same shape.
        """
        of_beam = max(self.correlation - self.noise_correlation, 0)
        return self.noise_correlation + of_beam * sky_share**2

    @property
    def mean_noise(self) -> float:
        """The noise variance of the nights' mean, in units of `scale_k` squared.

        It is averaged over the channels and the groups.
        """
        return float(np.mean([group.mean_noise.mean() for group in self.groups]))
