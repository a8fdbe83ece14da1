"""The variance-preserving SDE of Song et al. 2020. `xp` is numpy or torch."""

import math
from typing import Any

BETA_MIN, BETA_MAX = 0.1, 20.0


def marginal(t: Any, xp: Any) -> tuple[Any, Any]:
    """x(t) is the first times x(0), plus the second times white noise."""
    integral = BETA_MIN * t + (BETA_MAX - BETA_MIN) * t**2 / 2
    return xp.exp(-integral / 2), xp.sqrt(-xp.expm1(-integral))


def time_of(noise_to_signal: float) -> float:
    """The time at which the second of `marginal` is this multiple of the first."""
    slope = BETA_MAX - BETA_MIN
    return (math.sqrt(BETA_MIN**2 + 2 * slope * math.log1p(noise_to_signal**2)) - BETA_MIN) / slope
