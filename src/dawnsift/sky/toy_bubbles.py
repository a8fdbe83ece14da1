"""A toy of reionisation, independent of 21cmFAST, to test the denoiser outside its training.

The density is lognormal, with the BBKS spectrum and linear redshift-space distortions. Bubbles are
spheres with a lognormal spread of radii, around sources that cluster with the density.
"""

from collections.abc import Mapping

import numpy as np

from dawnsift.core.seeds import stream
from dawnsift.core.units import Array
from dawnsift.settings.sky import Box

SHAPE_MPC = 0.13  # the wavenumber that BBKS's q is in units of
SIGMA_8, SIGMA_8_MPC = 0.81, 11.8
SOURCE_BIAS = 4.0
RADII = 6  # the number of sizes of bubble


class ToyUniverse:
    """A toy simulation of ionised bubbles, with the `coeval` method of `reionisation.Universe`.

    Of the astrophysical parameters, only `log_f_esc` and `log_m_turn` have an effect.
    """

    def __init__(
        self, box: Box, seed: int, paired_sign: int = 0, full_physics: bool = False
    ) -> None:
        self._cell, self._seed = box.box_mpc / box.cells, seed
        self._shape = (box.cells, box.cells, box.depth_cells or box.cells)
        x, y, z = (2 * np.pi * np.fft.fftfreq(size, self._cell) for size in self._shape)
        z = np.abs(z[: len(z) // 2 + 1])
        self._k = np.maximum(np.sqrt(x[:, None, None] ** 2 + y[:, None] ** 2 + z**2), 1e-9)
        self._mu = z / self._k
        white = np.fft.rfftn(stream(seed, "density").standard_normal(self._shape))
        if paired_sign:
            white = paired_sign * np.sqrt(np.prod(self._shape)) * np.exp(1j * np.angle(white))
        self._modes = white * np.sqrt(_linear_power(self._k) / self._cell**3)

    def _field(self, modes: Array) -> Array:
        return np.fft.irfftn(modes, self._shape, axes=(0, 1, 2))

    def coeval(
        self, z: float, astrophysics: Mapping[str, float], velocities: str = "none"
    ) -> tuple[Array, Array]:
        """The brightness temperature in mK and the neutral fraction, each [y, x, slice]."""
        modes, rng = self._modes * 1.27 / (1 + z), stream(self._seed, "sources", z)
        density = self._field(modes)
        sources = np.exp(SOURCE_BIAS * self._field(modes * np.exp(-((3 * self._k) ** 2) / 2)))
        filling = 10 ** (astrophysics["log_f_esc"] + 1) * np.exp(7.5 - z) ** 0.6
        typical = 6 * 10 ** ((astrophysics["log_m_turn"] - 8.5) / 3)
        covered = np.zeros(self._shape)
        for radius in typical * np.exp(0.4 * np.linspace(-1.5, 1.5, RADII)):
            volume = 4 / 3 * np.pi * (radius / self._cell) ** 3
            centres = np.fft.rfftn(rng.poisson(filling / RADII / volume * sources))
            covered += self._field(centres * volume * _sphere(self._k * radius))
        neutral = np.clip(1 - covered, 0, 1)
        gas = np.exp(density + (velocities != "none") * self._field(modes * self._mu**2))
        return 27 * np.sqrt((1 + z) / 10) * neutral * gas, neutral


def _sphere(x: Array) -> Array:
    x = np.maximum(x, 1e-3)
    return 3 * (np.sin(x) - x * np.cos(x)) / x**3


def _linear_power(k: Array) -> Array:
    def shape(k: Array) -> Array:
        q = k / SHAPE_MPC
        series = 1 + 3.89 * q + (16.1 * q) ** 2 + (5.46 * q) ** 3 + (6.71 * q) ** 4
        return k**0.965 * (np.log1p(2.34 * q) / (2.34 * q)) ** 2 / np.sqrt(series)

    nodes = np.geomspace(1e-4, 20, 2000)
    variance = np.trapezoid(nodes**2 * shape(nodes) * _sphere(nodes * SIGMA_8_MPC) ** 2, nodes)
    return shape(k) * 2 * np.pi**2 * SIGMA_8**2 / variance
