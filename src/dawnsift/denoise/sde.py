"""The variance-preserving SDE of Song et al. 2020. `xp` is numpy or torch."""

import math
from typing import Any

BETA_MIN, BETA_MAX = 0.1, 20.0


def marginal(t: Any, xp: Any) -> tuple[Any, Any]:
    """The factors (a, b) in x(t) = a x(0) + b n, where n is white noise of unit variance."""
    integral = BETA_MIN * t + (BETA_MAX - BETA_MIN) * t**2 / 2
    return xp.exp(-integral / 2), xp.sqrt(-xp.expm1(-integral))


def time_of(noise_to_signal: float) -> float:
    """The diffusion time at which b / a, the ratio of the factors of `marginal`, has this value."""
    slope = BETA_MAX - BETA_MIN
    return (math.sqrt(BETA_MIN**2 + 2 * slope * math.log1p(noise_to_signal**2)) - BETA_MIN) / slope
