"""Covariances along frequency. Each gives [point, lag, bin] for many parameter values at once."""

from collections.abc import Callable, Mapping

import numpy as np

from dawnsift.cosmology import LITTLE_H
from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.vae import Decoder
from dawnsift.units import Array

# Parameter values by name: each a number, or an array [point, 1, 1].
type Values = Mapping[str, Array | float]
type Kernel = Callable[[Values], Array]

K_PAR_STEPS = 2048


def _decay(exponent: Array) -> Array:
    """exp(-exponent), kept clear of the subnormal numbers, which are slow."""
    return np.asarray(np.exp(-np.minimum(exponent, 200.0)))


def _matern32(x: Array) -> Array:
    return np.asarray((1 + np.sqrt(3) * x) * _decay(np.sqrt(3) * x))


def _matern52(x: Array) -> Array:
    s = np.sqrt(5) * x
    return np.asarray((1 + s * (1 + s / 3)) * _decay(s))


# Correlations as functions of separation over length.
PROFILES: dict[str, Callable[[Array], Array]] = {
    "exponential": _decay,
    "matern32": _matern32,
    "matern52": _matern52,
    "rbf": lambda x: _decay(0.5 * x * x),
}


def _variance(values: Values, data: BinnedData) -> Array | float:
    """The variance, as a power of baseline length if `variance_index` is given."""
    if "variance_index" not in values:
        return values["variance"]
    growth = (data.baseline / data.shortest) ** values["variance_index"]
    mean = np.sum(growth * data.baseline, axis=-1, keepdims=True) / data.baseline.sum()
    return np.asarray(values["variance"] * growth / mean)


def stationary(profile: str, data: BinnedData) -> Kernel:
    """A profile whose length is `length_mhz`, or follows the wedge."""
    shape, lag = PROFILES[profile], data.lag_mhz[:, None]
    horizon_us = data.baseline / (data.freq_hz.mean() / 1e6)
    from_shortest = 1e-3 * (data.baseline - data.shortest)

    def kernel(values: Values) -> Array:
        if "length_mhz" not in values:
            delay = values["wedge_buffer_us"] + np.sin(values["wedge_angle_rad"]) * horizon_us
        elif "length_index" in values:
            delay = 1 / values["length_mhz"] + values["length_index"] * from_shortest
        else:
            delay = 1 / values["length_mhz"]
        return np.asarray(_variance(values, data) * shape(np.abs(delay) * lag))

    return kernel


def from_spectrum(k_h_mpc: Array, data: BinnedData) -> Callable[[Array], Array]:
    """The map from Delta^2 [point, node] to a covariance whose largest variance over bins is one.

    It is the cosine transform of Delta^2 / k^3 over the line-of-sight wavenumbers that the
    channels hold. Delta^2 is linear in log k between the nodes, and constant beyond them.
    """
    delay_us = (np.arange(K_PAR_STEPS) + 0.5) / K_PAR_STEPS / (2 * data.lag_mhz[1])
    geometry = data.geometry
    k = np.hypot(geometry.k_par(1e-6 * delay_us)[:, None], geometry.k_perp(data.baseline))
    cosines = np.cos(2 * np.pi * np.outer(data.lag_mhz, delay_us))
    tents = np.eye(len(k_h_mpc))
    matrix = np.array([cosines @ (np.interp(np.log(k), np.log(k_h_mpc), t) / k**3) for t in tents])
    at_zero, flat = np.ascontiguousarray(matrix[:, 0]), matrix.reshape(len(matrix), -1)

    def covariance(delta2: Array) -> Array:
        scaled = delta2 / (delta2 @ at_zero).max(axis=1, keepdims=True)
        return np.asarray((scaled @ flat).reshape(-1, *matrix.shape[1:]))

    return covariance


def tabulated(k_h_mpc: Array, delta2: Array, data: BinnedData) -> Kernel:
    """An isotropic signal whose spectrum has a given shape."""
    shape = from_spectrum(k_h_mpc, data)(delta2[None])
    return lambda values: values["variance"] * shape


def learned(decoder: Decoder, data: BinnedData) -> Kernel:
    """An isotropic signal whose spectrum is the VAE's at the latent point (`x1`, `x2`)."""
    covariance = from_spectrum(decoder.k_mpc / LITTLE_H, data)

    def kernel(values: Values) -> Array:
        latent = np.stack(np.broadcast_arrays(values["x1"], values["x2"]), axis=-1).reshape(-1, 2)
        return values["variance"] * covariance(decoder.delta2(latent))

    return kernel
