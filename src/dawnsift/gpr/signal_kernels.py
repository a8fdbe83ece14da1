"""Covariances of a 21-cm signal: cosine transforms of its power along the line of sight."""

from collections.abc import Callable

import numpy as np

from dawnsift.cosmology import LITTLE_H
from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.kernels import Kernel, Values
from dawnsift.gpr.vae import Decoder
from dawnsift.interpolation import tents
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


class _Nodes:
    """Kernels of Delta^2 [point, node], which is linear in log k between nodes and flat beyond.

    The power goes as (1 + `anisotropy` mu^2)^2, and Delta^2 is that along the line of sight.
    """

    def __init__(self, k_h_mpc: Array, data: BinnedData) -> None:
        def of_each_node(k: Array, mu: Array) -> Array:
            each = tents(np.log(k_h_mpc), np.log(k))
            return np.concatenate([each * mu**power / k**3 for power in (0, 2, 4)])

        self._matrix = transform(of_each_node, data)

    def covariance(self, delta2: Array, values: Values) -> Array:
        if "anisotropy" in values:
            beta = np.reshape(values["anisotropy"], (-1, 1))
            delta2 = np.hstack([delta2 * term / (1 + beta) ** 2 for term in (1, 2 * beta, beta**2)])
        return np.tensordot(delta2, self._matrix[: delta2.shape[1]], 1)

    def with_peak(self, delta2: Array, values: Values) -> Array:
        """Scaled so that `variance` is that of the bin where it is largest."""
        shape = self.covariance(delta2, values)
        return np.asarray(values["variance"] / shape[:, :1].max(axis=2, keepdims=True) * shape)


def _columns(values: Values, *names: str) -> Array:
    """Some parameters, as [point, parameter]."""
    stacked = np.stack(np.broadcast_arrays(*(values[name] for name in names)), axis=-1)
    return stacked.reshape(-1, len(names))


def tabulated(k_h_mpc: Array, delta2: Array, data: BinnedData) -> Kernel:
    """A spectrum of a given shape."""
    nodes = _Nodes(k_h_mpc, data)
    return lambda values: nodes.with_peak(delta2[None], values)


def learned(decoder: Decoder, data: BinnedData) -> Kernel:
    """The VAE's spectrum at the latent point (`x1`, `x2`)."""
    nodes = _Nodes(decoder.k_mpc / LITTLE_H, data)
    return lambda values: nodes.with_peak(decoder.delta2(_columns(values, "x1", "x2")), values)


def curved(data: BinnedData) -> Kernel:
    """ln Delta^2 is `slope` x + `curvature` x^2, with x = ln(k / 0.3 h/Mpc).

    There, along the line of sight, it has the power of white noise of this `variance`.
    """
    nodes, x = _Nodes(CURVE_NODES, data), np.log(CURVE_NODES / CURVE_PIVOT)

    def kernel(values: Values) -> Array:
        shape = CURVE_PIVOT**3 * np.exp(_columns(values, "slope", "curvature") @ [x, x * x])
        return nodes.covariance(shape * _columns(values, "variance"), values)

    return kernel


def band_covariances(k_edges: Array, data: BinnedData) -> Array:
    """[band, lag, bin] for power that is flat between two edges, and zero elsewhere."""
    return transform(lambda k, mu: -np.diff(1.0 * (k >= k_edges[:, None, None]), axis=0), data)


def free_bands(k_edges: Array, data: BinnedData) -> Kernel:
    """Free power in bins of k: that of white noise of `variance_1`, `variance_2` and so on."""
    shapes = band_covariances(k_edges, data)
    names = [f"variance_{band}" for band in range(1, len(k_edges))]
    return lambda values: np.tensordot(_columns(values, *names), shapes, 1)
