"""Foregrounds' covariances along frequency. Each gives [point, lag, bin] for many points at once."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.special import j0

from dawnsift.gpr.data import BinnedData
from dawnsift.units import Array

# Parameter values by name: each a number, or an array [point, 1, 1].
type Values = Mapping[str, Array | float]
type Kernel = Callable[[Values], Array]


def _decay(exponent: Array) -> Array:
    """exp(-exponent), kept clear of the subnormal numbers, which are slow."""
    return np.asarray(np.exp(-np.minimum(exponent, 200.0)))


def _matern32(x: Array) -> Array:
    return np.asarray((1 + np.sqrt(3) * x) * _decay(np.sqrt(3) * x))


def _matern52(x: Array) -> Array:
    s = np.sqrt(5) * x
    return np.asarray((1 + s * (1 + s / 3)) * _decay(s))


def _rational(x: Array, spread: Array | float) -> Array:
    """A continuum of RBFs, whose 1 / length^2 has a relative variance of `spread`."""
    spread = np.maximum(spread, 1e-12)
    return _decay(np.log1p(spread / 2 * x * x) / spread)


# Correlations as functions of separation over length.
PROFILES: dict[str, Callable[..., Array]] = {
    "exponential": _decay,
    "matern32": _matern32,
    "matern52": _matern52,
    "rational": _rational,
    "rbf": lambda x: _decay(0.5 * x * x),
}


def _variance(values: Values, data: BinnedData) -> Array | float:
    """The variance, as a power of baseline length if `variance_index` is given.

    `variance_bend` curves that power law about the middle of the range.
    """
    if "variance_index" not in values:
        return values["variance"]
    x = np.log(data.baseline) - np.log(data.baseline).mean()
    growth = np.exp(x * (values["variance_index"] + x * values.get("variance_bend", 0.0)))
    mean = np.sum(growth * data.baseline, axis=-1, keepdims=True) / data.baseline.sum()
    return np.asarray(values["variance"] * growth / mean)


def stationary(profile: str, data: BinnedData) -> Kernel:
    """A profile whose length is `length_mhz`, or follows the wedge."""
    shape, lag = PROFILES[profile], data.lag_mhz[:, None]
    horizon_us = data.horizon_us
    from_shortest = 1e-3 * (data.baseline - data.shortest)

    def kernel(values: Values) -> Array:
        if "length_mhz" not in values:
            delay = values["wedge_buffer_us"] + np.sin(values["wedge_angle_rad"]) * horizon_us
        elif "length_index" in values:
            delay = 1 / values["length_mhz"] + values["length_index"] * from_shortest
        else:
            delay = 1 / values["length_mhz"]
        spread = [values["spread"]] if "spread" in values else []
        return np.asarray(_variance(values, data) * shape(np.abs(delay) * lag, *spread))

    return kernel


def periodic(data: BinnedData) -> Kernel:
    """A ripple that repeats every `period_mhz`. The less its `smoothness`, the more overtones."""

    def kernel(values: Values) -> Array:
        phase = np.sin(np.pi * data.lag_mhz[:, None] / values["period_mhz"])
        return np.asarray(_variance(values, data) * _decay(2 * (phase / values["smoothness"]) ** 2))

    return kernel


def horizon(data: BinnedData) -> Kernel:
    """Sidelobes of sources all over the sky: delays out to the horizon's, where they gather.

    That is the spectrum of a ring, blurred by a Gaussian of `wedge_buffer_us`.
    """
    turns = 2 * np.pi * data.lag_mhz[:, None]
    ring = j0(turns * data.horizon_us)
    return lambda values: np.asarray(
        _variance(values, data) * (ring * PROFILES["rbf"](turns * values["wedge_buffer_us"]))
    )
