"""The spherical power spectrum, as it acts on a model's fields and covariances."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.units import Array
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.kernels.signal import k_bin_covariances
from dawnsift.settings.spectra import SpectrumSettings
from dawnsift.spectra.power import DelayTransform, SphericalBins, inverse_variance, spherical_bins


@dataclass(frozen=True)
class Estimator:
    """The estimator of the spherical power spectrum, for fields and for their covariances.

    It spans the whole band, since a model predicts the flagged channels too. A "shell" is a
    spherical k bin, and a "band channel" is any channel, flagged or not.

    Attributes
    ----------
    cube : VisibilityCube
    data : GroupedData
        The cube's cells, grouped as the model sees them.
    basis : array [row, band channel]
        The tapered delay transform, with a cosine row and a sine row for each delay. For a field in
        kelvin, the squared moduli of those two add up to its power in mK^2 (Mpc/h)^3.
    weights : array [shell, delay, cell]
        The weights that turn that power into Delta^2 in mK^2.
    shells : SphericalBins
    correlation : float
        How many modes are worth one independent mode, given the frequency taper and the beam.
    """

    cube: VisibilityCube
    data: GroupedData
    basis: Array  # [(delay, cosine or sine), band channel]
    weights: Array  # [shell, delay, cell]
    shells: SphericalBins
    correlation: float  # how many modes are worth one

    @classmethod
    def of(cls, cube: VisibilityCube, data: GroupedData, settings: SpectrumSettings) -> Self:
        """Build the estimator for the k bins and the frequency taper of the `settings`.

        Cells get inverse-variance weights, and none if they are in no baseline bin of `data`.
        """
        transform = DelayTransform(replace(cube, freq_hz=data.axes.band_hz), settings.taper)
        edges, binned = settings.k_edges, np.zeros(len(cube.u))
        binned[np.concatenate([group.cells for group in data.groups])] = 1
        shells = spherical_bins(transform, edges, inverse_variance(cube) * binned)
        return cls.over(cube, data, transform, shells)

    @classmethod
    def over(
        cls,
        cube: VisibilityCube,
        data: GroupedData,
        transform: DelayTransform,
        shells: SphericalBins,
    ) -> Self:
        """Build the estimator for given bins, with a delay `transform` of the whole band."""
        used = shells.weights.any(axis=(0, 2))
        basis = transform.basis[used].reshape(-1, len(data.axes.band_hz))
        return cls(cube, data, basis, shells.weights[:, used], shells, transform.correlation)

    @property
    def power_per_k2(self) -> float:
        """The power in mK^2 (Mpc/h)^3 of white noise of 1 K^2 in each of Re V and Im V."""
        return 2 * float(np.sum(self.basis[:2] ** 2))

    @cached_property
    def row_weights(self) -> Array:
        """The weights summed over each group's columns, as [group, shell, row of the basis]."""
        by_group = [self.weights[..., group.cells].sum(axis=2) for group in self.data.groups]
        return 2 * np.repeat(by_group, 2, axis=2)

    @cached_property
    def column_weights(self) -> list[Array]:
        """The weight of every column of each group, in single precision.

        Each group's array is [(row of the basis, column), shell], with the first two flattened.
        """
        by_row = np.repeat(self.weights, 2, axis=1).astype(np.float32)
        return [
            np.tile(by_row[..., group.cells], 2).reshape(len(by_row), -1).T
            for group in self.data.groups
        ]

    @property
    def noise(self) -> Array:
        """The thermal noise's expected Delta^2 [shell] in mK^2, were no channel flagged."""
        data, axes = self.data, self.data.axes
        variance = [
            np.interp(axes.band_hz, axes.freq_hz[group.channels], group.mean_noise)
            for group in data.groups
        ]
        return (
            np.einsum("bsr,rc,bc->s", self.row_weights, self.basis**2, variance) * data.scale_k**2
        )

    def delta2(self, visibilities: Array) -> Array:
        """Delta^2 [shell] in mK^2 of visibilities [band channel, cell] in kelvin."""
        power = np.abs(self.basis @ visibilities).reshape(-1, 2, visibilities.shape[1]) ** 2
        return np.tensordot(self.weights, power.sum(axis=1), 2)

    @cached_property
    def _lag_weights(self) -> Array:
        """[bin, shell, lag]"""
        lags = self.data.axes.band_lag_index.ravel()
        by_lag = np.array([np.bincount(lags, np.outer(row, row).ravel()) for row in self.basis])
        by_bin = np.zeros((len(self.data.axes.baseline), *self.row_weights.shape[1:]))
        np.add.at(by_bin, [group.bin for group in self.data.groups], self.row_weights)
        return np.asarray(by_bin @ by_lag)

    @cached_property
    def white_variance(self) -> Array:
        """The variance [shell], in the data's units, of white noise whose Delta^2 is 1 mK^2."""
        return 2 * np.pi**2 / self.shells.k**3 / self.power_per_k2 / self.data.scale_k**2

    @cached_property
    def shell_covariances(self) -> Array:
        """The covariance [shell, lag, bin], in the data's units, of 1 mK^2 in one shell alone."""
        flat = [k_bin_covariances(edges, self.data.axes)[0] for edges in self.shells.edges]
        return np.asarray(flat * self.white_variance[:, None, None])

    def expected(self, covariance: Array) -> Array:
        """The mean Delta^2 [..., shell] in mK^2, for a covariance [..., lag, bin] in K^2."""
        return np.tensordot(covariance, self._lag_weights, ([-1, -2], [0, 2]))
