"""Covariances of a 21-cm signal: cosine transforms of its power along the line of sight."""

from collections.abc import Callable

import numpy as np

from dawnsift.cosmology import LITTLE_H
from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.kernels import Kernel, Values
from dawnsift.gpr.vae import Decoder
from dawnsift.units import Array

K_PAR_STEPS = 2048
CURVE_NODES = np.geomspace(0.05, 1.0, 14)  # in h/Mpc
CURVE_PIVOT = 0.3


def transform(power: Callable[[Array, Array], Array], data: BinnedData) -> Array:
    """Covariances [..., lag, bin] of `power(k in h/Mpc, mu)`, over the delays that channels hold."""
    channel_mhz = np.diff(data.band_hz).mean() / 1e6
    delay_us = (np.arange(K_PAR_STEPS) + 0.5) / K_PAR_STEPS / (2 * channel_mhz)
    k_par = data.geometry.k_par(1e-6 * delay_us)[:, None]
    k = np.hypot(k_par, data.geometry.k_perp(data.baseline))
    cosines = np.cos(2 * np.pi * np.outer(data.lag_mhz, delay_us)) / K_PAR_STEPS
    return np.asarray(cosines @ power(k, k_par / k))


def _from_nodes(k_h_mpc: Array, data: BinnedData) -> Callable[[Array, Values], Array]:
    """The kernel of Delta^2 [point, node], which is linear in log k between nodes and flat beyond.

    `variance` is that of the bin where it is largest. The power is (1 + `anisotropy` mu^2)^2 times
    as much along the line of sight.
    """

    def tents(k: Array, mu: Array) -> Array:
        each = [np.interp(np.log(k), np.log(k_h_mpc), tent) for tent in np.eye(len(k_h_mpc))]
        return np.concatenate([each * mu**power / k**3 for power in (0, 2, 4)])

    matrix = transform(tents, data)
    at_zero, flat = np.ascontiguousarray(matrix[:, 0]), matrix.reshape(len(matrix), -1)

    def covariance(delta2: Array, values: Values) -> Array:
        if "anisotropy" in values:
            beta = np.reshape(values["anisotropy"], (-1, 1))
            delta2 = np.hstack(np.broadcast_arrays(delta2, 2 * beta * delta2, beta**2 * delta2))
        used = delta2.shape[1]
        peak = (delta2 @ at_zero[:used]).max(axis=1, keepdims=True)
        scaled = delta2 * np.reshape(values["variance"], (-1, 1)) / peak
        return np.asarray((scaled @ flat[:used]).reshape(-1, *matrix.shape[1:]))

    return covariance


def _columns(values: Values, *names: str) -> Array:
    """Some parameters, as [point, parameter]."""
    stacked = np.stack(np.broadcast_arrays(*(values[name] for name in names)), axis=-1)
    return stacked.reshape(-1, len(names))


def tabulated(k_h_mpc: Array, delta2: Array, data: BinnedData) -> Kernel:
    """A spectrum of a given shape."""
    covariance = _from_nodes(k_h_mpc, data)
    return lambda values: covariance(delta2[None], values)


def learned(decoder: Decoder, data: BinnedData) -> Kernel:
    """The VAE's spectrum at the latent point (`x1`, `x2`)."""
    covariance = _from_nodes(decoder.k_mpc / LITTLE_H, data)
    return lambda values: covariance(decoder.delta2(_columns(values, "x1", "x2")), values)


def curved(data: BinnedData) -> Kernel:
    """ln Delta^2 is `slope` x + `curvature` x^2, with x = ln(k / 0.3 h/Mpc)."""
    covariance, x = _from_nodes(CURVE_NODES, data), np.log(CURVE_NODES / CURVE_PIVOT)
    return lambda values: covariance(
        np.exp(_columns(values, "slope", "curvature") @ [x, x * x]), values
    )


def band_covariances(k_edges: Array, data: BinnedData) -> Array:
    """[band, lag, bin] for power that is flat between two edges, and zero elsewhere."""
    return transform(lambda k, mu: -np.diff(1.0 * (k >= k_edges[:, None, None]), axis=0), data)


def free_bands(k_edges: Array, data: BinnedData) -> Kernel:
    """Free power in bins of k, which has the variances `variance_1`, `variance_2` and so on."""
    shapes = band_covariances(k_edges, data)
    peaks = shapes[:, :1].max(axis=2, keepdims=True)
    shapes /= np.where(peaks > 0, peaks, 1)
    names = [f"variance_{band}" for band in range(1, len(k_edges))]
    return lambda values: np.tensordot(_columns(values, *names), shapes, 1)
