"""Physical constants, in SI units, and conversions between the units in use."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

LIGHT_SPEED = 299_792_458.0
BOLTZMANN = 1.380649e-23
JANSKY = 1e-26
LINE_HZ = 1_420_405_751.768
DAY_S = 86_400.0
EARTH_RAD_S = 7.292115855e-5  # its rate of turning, from one equinox's transit to the next
ARCSEC = math.radians(1 / 3600)
FWHM_PER_SIGMA = math.sqrt(8 * math.log(2))


def jy_per_kelvin(freq_hz: Array | float, solid_angle_sr: float) -> Array:
    """The flux density in Jy of one kelvin over a solid angle, in the Rayleigh-Jeans limit."""
    return 2 * BOLTZMANN * solid_angle_sr * (np.asarray(freq_hz) / LIGHT_SPEED) ** 2 / JANSKY
