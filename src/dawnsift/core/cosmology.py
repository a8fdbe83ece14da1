"""A flat universe with no radiation, and the comoving geometry of an observation in it."""

from dataclasses import dataclass

import numpy as np

from dawnsift.core.units import LIGHT_SPEED, LINE_HZ, Array

CMB_K = 2.7255


def redshift(freq_hz: Array | float) -> Array:
    """The redshift at which the 21-cm line is seen at this frequency."""
    return LINE_HZ / np.asarray(freq_hz) - 1


@dataclass(frozen=True)
class Geometry:
    """The factors that turn angles and frequency intervals into comoving lengths, at one redshift.

    Attributes
    ----------
    per_radian : float
        The length across the line of sight that subtends one radian, in Mpc/h.
    per_hz : float
        The length along the line of sight that one hertz spans, in Mpc/h.
    """

    per_radian: float
    per_hz: float

    def k_perp(self, baseline_wavelengths: Array) -> Array:
        """The transverse wavenumber in h/Mpc."""
        return 2 * np.pi * baseline_wavelengths / self.per_radian

    def k_par(self, delay_s: Array) -> Array:
        """The line-of-sight wavenumber in h/Mpc."""
        return 2 * np.pi * delay_s / self.per_hz


@dataclass(frozen=True)
class Cosmology:
    """The parameters of a flat universe. The defaults are Planck 2018's, as 21cmFAST has them.

    The distances are those of astropy's `FlatLambdaCDM`. They are worked out here because nearly
    every job needs one, and importing that class takes longer than many a job does.
    """

    h: float = 0.6766
    omega_matter: float = 0.30964
    omega_baryon: float = 0.04897
    sigma_8: float = 0.8102
    tilt: float = 0.9665

    @property
    def hubble_distance_mpc(self) -> float:
        """The Hubble distance, c / H0."""
        return LIGHT_SPEED / (1e5 * self.h)

    def expansion_rate(self, z: Array | float) -> Array:
        """The dimensionless Hubble parameter, E(z) = H(z) / H0."""
        return np.sqrt(self.omega_matter * (1 + np.asarray(z)) ** 3 + 1 - self.omega_matter)

    def comoving_distance(self, z: Array | float) -> Array:
        """The comoving distance in Mpc, by Gauss-Legendre quadrature in ln(1 + z)."""
        nodes, weights = np.polynomial.legendre.leggauss(32)
        half = np.log1p(np.asarray(z, dtype=float))[..., None] / 2
        stretch = np.exp(half * (nodes + 1))
        steps = half * weights * stretch / self.expansion_rate(stretch - 1)
        return self.hubble_distance_mpc * np.sum(steps, -1)

    def redshift_at(self, distance_mpc: Array) -> Array:
        """The redshift at a comoving distance, interpolated in a table that ends at z = 100."""
        z = np.expm1(np.linspace(0, np.log(101), 4096))
        return np.interp(distance_mpc, self.comoving_distance(z), z)

    def geometry(self, freq_hz: Array) -> Geometry:
        """The geometry at the middle of a band, given the frequencies of its channels."""
        z = redshift((freq_hz.min() + freq_hz.max()) / 2)
        per_hz = self.hubble_distance_mpc * (1 + z) ** 2 / (self.expansion_rate(z) * LINE_HZ)
        return Geometry(float(self.comoving_distance(z)) * self.h, float(per_hz) * self.h)


PLANCK_2018 = Cosmology()
