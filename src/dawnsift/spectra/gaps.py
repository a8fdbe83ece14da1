"""Delay power spectra of data with missing channels, assuming only that the sky is stationary."""

from typing import Self

import numpy as np
from scipy import linalg

from dawnsift.core.units import Array

ITERATIONS = 30
JITTER = 1e-13  # of the variance


def _waves(position: Array, count: int) -> Array:
    """Cosines, then sines, up to the Nyquist delay. They repeat over twice the band."""
    phase = np.pi * np.outer(position, (np.arange(count) + 0.5) / count)
    return np.c_[np.cos(phase), np.sin(phase)]


def _covariance(waves: Array, variance: Array) -> Array:
    return np.asarray((waves * variance) @ waves.T + JITTER * variance.sum() * np.eye(len(waves)))


def _whitened(waves: Array, variance: Array, columns: Array) -> tuple[Array, Array]:
    """The waves and the columns, in units of the covariance that the waves' variances give."""
    root = linalg.cholesky(_covariance(waves, variance), lower=True)
    both = linalg.solve_triangular(root, np.c_[waves, columns], lower=True)
    return both[:, : len(variance)], both[:, len(variance) :]


class DelaySpectrum:
    """The variance at each delay that some columns share, found by maximum likelihood.

    Parameters
    ----------
    position : array [channel]
        Where each channel is, in channel widths from the start of the band.
    count : int, optional
        The number of channels in the band. By default it ends at the last position.
    """

    def __init__(self, position: Array, count: int | None = None) -> None:
        self._count = count or round(position[-1]) + 1
        self.waves = _waves(position, self._count)
        self.variance = np.empty(0)  # of each wave

    def fit(self, columns: Array, iterations: int = ITERATIONS) -> Self:
        """Fit the variances to real data [channel, column], starting from the last fit if any."""
        count = self._count
        scatter_root = np.asarray(np.linalg.qr(columns.T, mode="r")).T / np.sqrt(columns.shape[1])
        if not self.variance.size:
            self.variance = np.full(2 * count, np.mean(columns**2) / count)
        for _ in range(iterations):
            white, root = _whitened(self.waves, self.variance, scatter_root)
            seen = np.sum((white.T @ root).reshape(2, count, -1) ** 2, axis=(0, 2))
            self.variance *= np.tile(seen / np.sum(white.reshape(-1, count) ** 2, axis=0), 2)
        return self

    @property
    def precision(self) -> Array:
        """The inverse of the columns' covariance, as [channel, channel]."""
        root = linalg.cholesky(_covariance(self.waves, self.variance), lower=True)
        whiten = linalg.solve_triangular(root, np.eye(len(root)), lower=True)
        return np.asarray(whiten.T @ whiten)


def expected_power(data: Array, position: Array, basis: Array) -> Array:
    """The expected power of a delay transform over a whole band, given only some of its channels.

    The cells share a delay spectrum, which is found by maximum likelihood.

    Parameters
    ----------
    data : complex array [known channel, cell]
    position : array [known channel]
        Where those channels are, in channel widths from the start of the band.
    basis : array [delay, 2, channel]
        The transform's cosines and sines over the whole band, as `DelayTransform.basis` has them.

    Returns
    -------
    array [delay, cell]
        In the square of the unit of `basis` times `data`.
    """
    count, columns = basis.shape[-1], np.c_[data.real, data.imag]
    spectrum = DelaySpectrum(position, count).fit(columns)
    variance = spectrum.variance
    white, whitened = _whitened(spectrum.waves, variance, columns)
    response = basis @ _waves(np.arange(count), count)
    gain = (response * variance) @ white.T
    unknown = np.sum(response**2 @ variance - np.sum(gain**2, axis=2), axis=1)
    known = np.sum((gain @ whitened).reshape(len(basis), 4, -1) ** 2, axis=1)
    return np.asarray(known + 2 * np.maximum(unknown, 0)[:, None])
