"""The one cosmology: flat, with Planck 2018's parameters and no radiation.

21cmFAST and tools21cm each keep their own, and are set to this one where they are called.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dawnsift.core.units import LIGHT_SPEED, LINE_HZ, Array

LITTLE_H = 0.6766
OMEGA_MATTER = 0.30964
OMEGA_BARYON = 0.04897
SIGMA_8, TILT, CMB_K = 0.8102, 0.9665, 2.7255
HUBBLE_DISTANCE_MPC = LIGHT_SPEED / (1e5 * LITTLE_H)


def redshift(freq_hz: Array | float) -> Array:
    """Redshift at which the 21-cm line is seen at this frequency."""
    return LINE_HZ / np.asarray(freq_hz) - 1


def expansion_rate(z: Array | float) -> Array:
    """H(z) / H0."""
    return np.sqrt(OMEGA_MATTER * (1 + np.asarray(z)) ** 3 + 1 - OMEGA_MATTER)


def comoving_distance(z: Array | float) -> Array:
    """Comoving distance in Mpc, by Gauss-Legendre quadrature in ln(1 + z)."""
    nodes, weights = np.polynomial.legendre.leggauss(32)
    half = np.log1p(np.asarray(z, dtype=float))[..., None] / 2
    stretch = np.exp(half * (nodes + 1))
    return HUBBLE_DISTANCE_MPC * np.sum(half * weights * stretch / expansion_rate(stretch - 1), -1)


def redshift_at(distance_mpc: Array) -> Array:
    """The inverse of `comoving_distance`, up to a redshift of 100."""
    z = np.expm1(np.linspace(0, np.log(101), 4096))
    return np.interp(distance_mpc, comoving_distance(z), z)


@dataclass(frozen=True)
class Geometry:
    """Comoving lengths, in Mpc/h, of one radian across the sky and one hertz along it."""

    per_radian: float
    per_hz: float

    @classmethod
    def of_band(cls, freq_hz: Array) -> Self:
        """The geometry at the middle of a band."""
        z = redshift((freq_hz.min() + freq_hz.max()) / 2)
        per_hz = HUBBLE_DISTANCE_MPC * (1 + z) ** 2 / (expansion_rate(z) * LINE_HZ)
        return cls(float(comoving_distance(z)) * LITTLE_H, float(per_hz) * LITTLE_H)

    def k_perp(self, baseline_wavelengths: Array) -> Array:
        """Transverse wavenumber in h/Mpc."""
        return 2 * np.pi * baseline_wavelengths / self.per_radian

    def k_par(self, delay_s: Array) -> Array:
        """Line-of-sight wavenumber in h/Mpc."""
        return 2 * np.pi * delay_s / self.per_hz
