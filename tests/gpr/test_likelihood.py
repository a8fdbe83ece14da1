import itertools

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.linalg import null_space
from scipy.stats import multivariate_normal

from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.gpr.signal_kernels import tabulated
from support import config, gaussian_cube, random_decoder

MODELS = config()["gpr"]["models"]


def binned(freq_mhz, bins=4, noise=1e-2):
    covariance = np.exp(-0.5 * np.subtract.outer(freq_mhz, freq_mhz) ** 2 / 9)
    variance = noise * (freq_mhz / 128) ** -5
    cube = gaussian_cube(np.random.default_rng(1), covariance, freq_mhz * 1e6, variance)
    return BinnedData.of(cube, np.linspace(50, 150, bins + 1))


@pytest.mark.parametrize("centred", [True, False])
@pytest.mark.parametrize(("channels", "bins"), [(9, 1), (14, 4), (23, 9), (40, 17)])
@pytest.mark.parametrize("name", ["alpha_noise", "alpha_varl"])
def test_matches_the_dense_gaussian_with_flagged_channels(name, channels, bins, centred):
    rng = np.random.default_rng(channels)
    data = binned(122 + 0.2 * np.sort(rng.choice(channels + 5, channels, replace=False)), bins)
    model = Model(MODELS[name], data, random_decoder(rng))
    points = model.from_unit(rng.random((3, len(model.names))))
    contrasts = null_space(np.ones((1, channels))).T if centred else np.eye(channels)
    expected = np.zeros(3)
    for point, (kernel, scale) in enumerate(zip(*model.covariance(points), strict=True)):
        for b, columns in enumerate(data.columns):
            full = kernel[data.lag_index, b] + scale * np.diag(data.noise[:, b])
            normal = multivariate_normal(cov=contrasts @ full @ contrasts.T)
            expected[point] += normal.logpdf((contrasts @ columns).T).sum()
    np.testing.assert_allclose(Likelihood(model, centred)(points), expected, rtol=1e-8)


@pytest.mark.parametrize("noise", [1e-6, 1e-16])
@pytest.mark.parametrize("name", MODELS)
def test_every_corner_of_every_prior_is_finite_or_a_counted_rejection(name, noise):
    data = binned(122 + 0.1 * np.arange(121), noise=noise)
    model = Model(MODELS[name], data, random_decoder(np.random.default_rng(2)))
    likelihood = Likelihood(model)
    # A normal prior has no end, so its corners are at 3 sigma. Of very many, 512 are drawn.
    ends = [(0.00135, 0.99865) if p.kind == "normal" else (0.0, 1.0) for p in model.priors.values()]
    corners = np.random.default_rng(3).permutation(list(itertools.product(*ends)))[:512]
    values = likelihood.on_unit_cube(corners)
    assert np.all(np.isfinite(values) | (values == -np.inf))
    assert likelihood.rejected == np.sum(values == -np.inf)
    assert (likelihood.rejected > 0) == (noise < 1e-10)


def test_signal_kernel_is_the_cosine_transform_of_the_power():
    data = binned(122 + 0.1 * np.arange(30))
    k = np.geomspace(0.03, 3, 200)
    ours = tabulated(k, k**1.2, data)({"variance": 2.0})[0]
    geometry, limit = data.geometry, data.geometry.k_par(5e-6)

    def transform(lag_mhz, baseline):
        depth, k_perp = lag_mhz * 1e6 * geometry.per_hz, geometry.k_perp(baseline)
        return quad(lambda q: np.hypot(q, k_perp) ** -1.8, 0, limit, weight="cos", wvar=depth)[0]

    expected = np.array([[transform(lag, u) for u in data.baseline] for lag in data.lag_mhz])
    np.testing.assert_allclose(ours, 2 * expected / expected[0].max(), atol=2e-3)
