"""The galaxies of Park et al. 2019: their UV luminosity function, and their ionising photons.

Parameters come by name, each an array [point, 1]. Haloes follow Sheth and Tormen's mass function,
with the constants that 21cmFAST uses, and Eisenstein and Hu's spectrum without its wiggles.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
from scipy.special import hyp2f1

from dawnsift.core.cosmology import CMB_K, Cosmology
from dawnsift.core.units import Array

type Parameters = Mapping[str, Array]

CRITICAL_DENSITY = 2.775e11  # in solar masses in a Mpc^3, for h = 1
HUBBLE_PER_YEAR = 1.0227e-10  # for h = 1
SFR_PER_LUMINOSITY = 1.15e-28  # solar masses a year, for each erg/s/Hz
PHOTONS_PER_BARYON = 5000
LOG_MASS = np.linspace(6, 15, 181)  # log10, in solar masses


def _matter_density(cosmology: Cosmology) -> float:
    """In solar masses in a comoving Mpc^3."""
    return CRITICAL_DENSITY * cosmology.h**2 * cosmology.omega_matter


def _transfer(k: Array, cosmology: Cosmology) -> Array:
    matter, share = (
        cosmology.omega_matter * cosmology.h**2,
        cosmology.omega_baryon / cosmology.omega_matter,
    )
    horizon = 44.5 * np.log(9.83 / matter) / np.sqrt(1 + 10 * (share * matter) ** 0.75)
    alpha = 1 - 0.328 * np.log(431 * matter) * share + 0.38 * np.log(22.3 * matter) * share**2
    q = k * (CMB_K / 2.7) ** 2 / (matter * (alpha + (1 - alpha) / (1 + (0.43 * k * horizon) ** 4)))
    logarithm = np.log(2 * np.e + 1.8 * q)
    return logarithm / (logarithm + (14.2 + 731 / (1 + 62.5 * q)) * q**2)


@cache
def _sigma(cosmology: Cosmology) -> Array:
    """The rms linear overdensity today, in spheres that hold each mass."""
    k = np.geomspace(1e-4, 1e4, 3000)
    radii = np.r_[
        8 / cosmology.h, np.cbrt(3 * 10**LOG_MASS / (4 * np.pi * _matter_density(cosmology)))
    ]
    x = np.maximum(np.outer(radii, k), 1e-3)
    variance = (3 * (np.sin(x) - x * np.cos(x)) / x**3) ** 2 @ (
        k ** (3 + cosmology.tilt) * _transfer(k, cosmology) ** 2
    )
    return cosmology.sigma_8 * np.sqrt(variance[1:] / variance[0])


@cache
def _haloes(z: float, cosmology: Cosmology) -> Array:
    """Haloes in a Mpc^3, for each unit of ln mass."""
    a = np.array([1 / (1 + z), 1])
    growth = a * hyp2f1(1 / 3, 1, 11 / 6, -(a**3) * (1 / cosmology.omega_matter - 1))
    peak = np.sqrt(0.73) * 1.686 * growth[1] / (growth[0] * _sigma(cosmology))
    share = 0.353 * np.sqrt(2 / np.pi) * (1 + peak**-0.35) * peak * np.exp(-(peak**2) / 2)
    return (
        -_matter_density(cosmology)
        / 10**LOG_MASS
        * share
        * np.gradient(np.log10(_sigma(cosmology)), LOG_MASS)
    )


def luminosity_function(
    values: Parameters, z: float, magnitudes: Array, cosmology: Cosmology
) -> Array:
    """The UV luminosity function [point, magnitude], in galaxies per comoving Mpc^3 and magnitude.

    `magnitudes` are absolute AB magnitudes, and `values` holds each parameter as [point, 1].
    """
    rate = SFR_PER_LUMINOSITY * 10 ** (0.4 * (51.63 - magnitudes))
    stars = rate * values["t_star"] / (HUBBLE_PER_YEAR * cosmology.h * cosmology.expansion_rate(z))
    least = np.log10(
        stars * cosmology.omega_matter / cosmology.omega_baryon
    )  # the halo, were all its gas in stars
    slope = 1 + values["alpha_star"]
    log_mass = np.maximum(10 + (least - 10 - values["log_f_star"]) / slope, least)
    haloes = np.exp(np.interp(log_mass, LOG_MASS, np.log(_haloes(z, cosmology) + 1e-300)))
    duty = np.exp(-(10 ** (values["log_m_turn"] - log_mass)))
    return haloes * duty * 0.4 * np.log(10) / np.where(log_mass > least, slope, 1)


def log_photons(values: Parameters, redshifts: Array, cosmology: Cosmology) -> Array:
    """The natural log of the escaped ionising photons per baryon, as [point, redshift].

    With no recombinations that is about the ionised fraction, so it orders models well.
    """
    stars = np.minimum(values["log_f_star"] + values["alpha_star"] * (LOG_MASS - 10), 0)
    escape = np.minimum(values["log_f_esc"] + values["alpha_esc"] * (LOG_MASS - 10), 0)
    each = np.exp(
        np.log(10) * (LOG_MASS + stars + escape) - 10 ** (values["log_m_turn"] - LOG_MASS)
    )
    haloes = np.array([_haloes(float(z), cosmology) for z in redshifts]).T
    step = np.log(10) * (LOG_MASS[1] - LOG_MASS[0])
    return np.log(PHOTONS_PER_BARYON * step / _matter_density(cosmology) * each @ haloes + 1e-12)
