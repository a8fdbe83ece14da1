"""The spherical power spectrum, as it acts on a model's fields and covariances."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from dawnsift.cube import VisibilityCube
from dawnsift.gpr.data import BinnedData
from dawnsift.spectra.power import DelayTransform, SphericalBins, inverse_variance, spherical_bins
from dawnsift.units import Array, Settings


@dataclass(frozen=True)
class Estimator:
    """It spans the whole band, since a model predicts the flagged channels too."""

    cube: VisibilityCube
    data: BinnedData
    basis: Array  # [(delay, cosine or sine), band channel]
    weights: Array  # [shell, delay, cell]
    shells: SphericalBins
    correlation: float  # how many modes are worth one

    @classmethod
    def of(cls, cube: VisibilityCube, data: BinnedData, settings: Settings) -> Self:
        transform = DelayTransform(replace(cube, freq_hz=data.band_hz), settings["taper"])
        edges, binned = np.array(settings["k_edges_h_mpc"], float), np.zeros(len(cube.u))
        binned[np.concatenate(data.cells)] = 1
        shells = spherical_bins(transform, edges, inverse_variance(cube) * binned)
        return cls.over(cube, data, transform, shells)

    @classmethod
    def over(
        cls,
        cube: VisibilityCube,
        data: BinnedData,
        transform: DelayTransform,
        shells: SphericalBins,
    ) -> Self:
        used = shells.weights.any(axis=(0, 2))
        basis = transform.basis[used].reshape(-1, len(data.band_hz))
        return cls(cube, data, basis, shells.weights[:, used], shells, transform.correlation)

    @property
    def power_per_k2(self) -> float:
        """The power of white noise whose real and imaginary parts have a variance of 1 K^2."""
        return 2 * float(np.sum(self.basis[:2] ** 2))

    @cached_property
    def row_weights(self) -> Array:
        """[bin, shell, row of the basis]: the weights of all of a bin's real and imaginary columns."""
        by_bin = [self.weights[..., cells].sum(axis=2) for cells in self.data.cells]
        return 2 * np.repeat(by_bin, 2, axis=2)

    @cached_property
    def column_weights(self) -> list[Array]:
        """For each bin, [(row of the basis, real or imaginary column), shell], in single precision."""
        by_row = np.repeat(self.weights, 2, axis=1).astype(np.float32)
        return [
            np.tile(by_row[..., cells], 2).reshape(len(by_row), -1).T for cells in self.data.cells
        ]

    @property
    def noise(self) -> Array:
        """The expected Delta^2 of the thermal noise, as it would be with no channel flagged."""
        data = self.data
        variance = [np.interp(data.band_hz, data.freq_hz, each) for each in data.noise.T]
        return (
            np.einsum("bsr,rc,bc->s", self.row_weights, self.basis**2, variance) * data.scale_k**2
        )

    def delta2(self, visibilities: Array) -> Array:
        """Of a field [band channel, cell] in kelvin."""
        power = np.abs(self.basis @ visibilities).reshape(-1, 2, visibilities.shape[1]) ** 2
        return np.tensordot(self.weights, power.sum(axis=1), 2)

    @cached_property
    def _lag_weights(self) -> Array:
        """[bin, shell, lag]"""
        lags = self.data.band_lag_index.ravel()
        by_lag = np.array([np.bincount(lags, np.outer(row, row).ravel()) for row in self.basis])
        return np.asarray(self.row_weights @ by_lag)

    def expected(self, covariance: Array) -> Array:
        """The mean Delta^2 [..., shell] of fields of a covariance [..., lag, bin] in K^2."""
        return np.tensordot(covariance, self._lag_weights, ([-1, -2], [0, 2]))
