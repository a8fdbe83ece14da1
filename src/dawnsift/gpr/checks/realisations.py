"""Gaussian fields and thermal noise on a cube's cells, as the telescope would record them."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage, optimize

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.units import Array
from dawnsift.gpr.data import GroupedData, noise_correlation
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.kernels.signal import transform

MARGIN = 8  # cells about the uv grid, for the beam to spread from


def _beam_spread(correlation: float) -> Array:
    """The Gaussian beam's transform along u or v, which makes so many cells worth one."""

    def spread(width: float) -> Array:
        taps = np.exp(-0.5 * (np.arange(-MARGIN, MARGIN + 1) / width) ** 2)
        return np.asarray(taps / np.linalg.norm(taps))

    def surplus(width: float) -> float:
        return float(np.sum(np.convolve(spread(width), spread(width)) ** 2) ** 2 - correlation)

    return spread(optimize.brentq(surplus, 0.1, MARGIN) if correlation > 1.001 else 0.1)


def _white(
    cube: VisibilityCube, channels: int, correlation: float, rng: np.random.Generator
) -> Array:
    """Values [channel, cell] whose two parts have unit variance, and are white along frequency.

    On a uv grid, so many neighbouring cells are worth one as `correlation` says. Single baselines
    are drawn independently.
    """
    if not cube.gridded or correlation == 1:
        real, imaginary = rng.standard_normal((2, channels, len(cube.u)))
        return np.asarray(real + 1j * imaginary)
    places = np.rint(np.array([cube.v, cube.u]) * cube.field).astype(int)
    places += MARGIN - places.min(axis=1, keepdims=True)
    white = rng.standard_normal((2, channels, *(places.max(axis=1) + MARGIN + 1)))
    for axis in (2, 3):
        white = ndimage.convolve1d(white, _beam_spread(correlation), axis)
    real, imaginary = white[:, :, *places]
    return np.asarray(real + 1j * imaginary)


def thermal_noise(cube: VisibilityCube, rng: np.random.Generator) -> Array:
    """Draw new thermal noise for a cube, as complex visibilities [channel, cell] in kelvin.

    Any taper on the field correlates it between cells.
    """
    white = _white(cube, len(cube.freq_hz), noise_correlation(cube), rng)
    return np.asarray(white * np.sqrt(cube.noise_variance))


class GaussianField:
    """A Gaussian random sky on a cube's cells, from which realisations are drawn.

    The primary beam correlates neighbouring cells of a uv grid.

    Parameters
    ----------
    covariance : array [lag, baseline bin]
        The covariance along frequency of the real part, and of the imaginary part, in K^2.
    estimator : Estimator
        It gives the cube and its baseline bins.
    """

    def __init__(self, covariance: Array, estimator: Estimator) -> None:
        cube, data = estimator.cube, estimator.data
        values, axes = np.linalg.eigh(covariance.T[:, data.axes.band_lag_index])
        self._roots, self._groups = axes * np.sqrt(values.clip(0))[:, None], data.groups
        self._cube = cube

    def draw(self, rng: np.random.Generator) -> Array:
        """Draw one realisation, as complex visibilities [band channel, cell] in kelvin."""
        white = _white(self._cube, self._roots.shape[1], self._cube.beam_correlation, rng)
        field = np.zeros_like(white)
        for group in self._groups:
            field[:, group.cells] = self._roots[group.bin] @ white[:, group.cells]
        return field


def measured_covariance(signal: VisibilityCube, data: GroupedData) -> Array:
    """The covariance along frequency that reproduces a cube's cylindrical power spectrum.

    Parameters
    ----------
    signal : VisibilityCube
        A cube with no noise and no flagged channel.
    data : GroupedData
        It gives the lags, and the cells of each baseline bin.

    Returns
    -------
    array [lag, baseline bin]
        The covariance of the real or the imaginary part, in K^2.
    """
    count = len(signal.freq_hz)
    window = np.hanning(count + 2)[1:-1, None]
    power = np.abs(np.fft.fft(signal.data * window, 2 * count, axis=0)) ** 2 / (
        2 * np.sum(window**2)
    )
    numbers = range(len(data.axes.baseline))
    bins = [np.concatenate([g.cells for g in data.groups if g.bin == number]) for number in numbers]
    by_bin = np.stack([power[:, cells].mean(axis=1) for cells in bins], axis=1)
    turns = np.outer(1e6 * data.axes.lag_mhz, np.fft.fftfreq(2 * count, signal.channel_hz))
    return np.asarray(np.cos(2 * np.pi * turns) @ by_bin / (2 * count))


def isotropic_covariance(delta2_mk2: Callable[[Array], Array], estimator: Estimator) -> Array:
    """The covariance [lag, baseline bin] in K^2 of a sky with an isotropic spectrum.

    `delta2_mk2` gives its Delta^2 as a function of k in h/Mpc.
    """
    power = transform(lambda k, mu: 2 * np.pi**2 * delta2_mk2(k) / k**3, estimator.data.axes)
    return power / estimator.power_per_k2
