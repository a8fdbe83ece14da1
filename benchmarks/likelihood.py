"""One evaluation of `analytic` at new parameters, on 121 channels. ps_eor is only ever a peer."""

from itertools import pairwise

import numpy as np

from dawnsift.cube import VisibilityCube
from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from timing import best_of, installed, row

FREQ = 122e6 + 1e5 * np.arange(121)
FIELD = np.radians(4)
MODEL = {
    "intrinsic": {
        "kernel": "matern52",
        "variance": ["uniform", 0.5, 2],
        "length_mhz": ["uniform", 30, 60],
    },
    "mixing": {
        "kernel": "rbf",
        "variance": ["uniform", 1e-3, 1e-2],
        "wedge_angle_rad": ["uniform", 0.05, 0.1],
        "wedge_buffer_us": ["uniform", 0.02, 0.1],
    },
    "signal": {
        "kernel": "exponential",
        "variance": ["uniform", 1e-6, 1e-5],
        "length_mhz": ["uniform", 0.1, 0.5],
    },
}


def half_plane(longest, rng):
    """Cells, smooth foregrounds plus noise, and a second draw of the noise."""
    u, v = np.meshgrid(*[np.arange(-40, 41) / FIELD] * 2)
    kept = (np.hypot(u, v) >= 50) & (np.hypot(u, v) <= longest) & ((v > 0) | ((v == 0) & (u > 0)))

    def normal(rows):
        return rng.standard_normal((rows, 2 * kept.sum())).view(complex)

    smooth = np.vander((FREQ - 128e6) / 4e7, 3) @ normal(3)
    return u[kept], v[kept], smooth + 3e-3 * normal(121), 3e-3 * normal(121)


def peer_likelihood(u, v, data, noise, edges):
    """ps_eor's log-likelihood as a function of one of our points. It holds both halves."""
    import torch
    from ps_eor.datacube import CartDataCube, ImageMetaData
    from ps_eor.ml_gpr.kernels import UVScaledKernel, WhiteHeteroscedasticKernel
    from ps_eor.ml_gpr.multidata import MultiData
    from ps_eor.ml_gpr.regressor import MultiGPRegressor

    meta = ImageMetaData.from_res(FIELD / 128, (128, 128))
    cubes = [
        CartDataCube(np.c_[x, x.conj()], np.r_[u, -u], np.r_[v, -v], FREQ, meta)
        for x in (data, noise)
    ]
    binned = MultiData(*cubes, uv_bins=list(pairwise(edges)))
    smooth, signal = UVScaledKernel("matern52"), UVScaledKernel("exponential")
    wedge = UVScaledKernel("rbf", wedge_parametrization=True)
    parts = {"int": smooth, "mix": wedge, "eor": signal, "noise": WhiteHeteroscedasticKernel()}
    process = MultiGPRegressor(binned, parts)

    def evaluate(point):
        smooth.lengthscale, smooth.variance = point[:2]
        wedge.variance, wedge.theta_rad, wedge.delay_buffer_us = point[2:5]
        signal.lengthscale, signal.variance = point[5:]
        with torch.no_grad():
            return float(process.log_marginal_likelihood())

    return evaluate


def compare(suffix, longest):
    rng, edges = np.random.default_rng(longest), np.arange(50, longest + 1, 25.0)
    u, v, data, noise = half_plane(longest, rng)
    ring = np.digitize(np.hypot(u, v), edges)
    variance = np.empty(data.shape)
    for own in (ring == number for number in np.unique(ring)):  # as ps_eor estimates it
        part = noise[:, own]
        variance[:, own] = np.c_[part.real, part.real, part.imag, -part.imag].var(1, keepdims=True)
    model = Model(MODEL, BinnedData.of(VisibilityCube(data, variance, FREQ, u, v, FIELD), edges))
    points = model.from_unit(rng.random((256, len(model.names))))
    peer_seconds = None
    if installed("ps_eor"):
        peer = peer_likelihood(u, v, data, noise, edges)
        ours = 2 * Likelihood(model, centred=False)(points[:4])
        np.testing.assert_allclose(ours, [peer(point) for point in points[:4]], rtol=1e-7)
        peer_seconds = best_of(lambda: [peer(point) for point in points[:16]]) / 16
    likelihood = Likelihood(model)
    batched = best_of(lambda: likelihood(points)) / len(points)
    single = best_of(lambda: [likelihood(point) for point in points[:, None]]) / len(points)
    yield row(f"likelihood{suffix}", batched, "ps_eor", peer_seconds)
    yield row(f"likelihood_unbatched{suffix}", single, "ps_eor", peer_seconds)


def rows(full):
    yield from compare("", 250)
    yield from compare("_large", 500)
