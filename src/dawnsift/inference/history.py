"""The reionisation history between simulated redshifts, and the CMB's optical depth."""

import numpy as np
from scipy.interpolate import PchipInterpolator

from dawnsift.core.cosmology import Cosmology
from dawnsift.core.units import Array

REDSHIFTS = np.linspace(0, 30, 151)
HELIUM_MASS_SHARE, HELIUM_IONISED_Z = 0.24, 3.0
CRITICAL_KG_M3, PROTON_KG = 1.87834e-26, 1.67262e-27  # the first for h = 1
THOMSON_M2, MPC_M = 6.65246e-29, 3.085678e22
EARLY_FALL = 0.5  # of ln(ionised fraction) with redshift, before the first simulated one


def history(redshifts: Array, neutral: Array, wanted: Array = REDSHIFTS) -> Array:
    """Interpolate simulated neutral fractions [point, redshift] to ionised ones [point, wanted].

    `redshifts` must ascend. Below the lowest, the gas is taken as ionised. Above the highest, the
    ionised fraction falls off exponentially.
    """
    logarithm = np.log(np.clip(1 - neutral, 1e-6, 1))
    inside = PchipInterpolator(redshifts, logarithm, axis=1)(np.clip(wanted, *redshifts[[0, -1]]))
    ionised = np.exp(inside - EARLY_FALL * np.maximum(wanted - redshifts[-1], 0))
    return np.where(wanted < redshifts[0], 1.0, ionised)


def optical_depth(ionised: Array, cosmology: Cosmology) -> Array:
    """The CMB's Thomson optical depth [point], from ionised fractions [point, `REDSHIFTS`].

    Helium loses one electron along with hydrogen, and its other one at z = 3.
    """
    helium = HELIUM_MASS_SHARE / 4
    electrons = ionised * (1 - HELIUM_MASS_SHARE + helium) + helium * (
        REDSHIFTS <= HELIUM_IONISED_Z
    )
    path = (
        cosmology.hubble_distance_mpc
        * MPC_M
        * (1 + REDSHIFTS) ** 2
        / cosmology.expansion_rate(REDSHIFTS)
    )
    baryons_m3 = CRITICAL_KG_M3 * cosmology.h**2 * cosmology.omega_baryon / PROTON_KG
    return THOMSON_M2 * baryons_m3 * np.asarray(np.trapezoid(electrons * path, REDSHIFTS))
