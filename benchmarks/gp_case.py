"""A cube like the demo's and the model `analytic`, for dawnsift and for ps_eor."""

from itertools import pairwise

import numpy as np

from dawnsift.core.cube import VisibilityCube
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.model import Model
from dawnsift.gpr.spectrum.recovery import recover_spectrum
from inputs import DEMO

FREQ = 122e6 + 1e5 * np.arange(121)
FIELD = np.radians(4)
TRUTH = {
    "intrinsic.log10_variance": 0,
    "intrinsic.length_mhz": 40,
    "mixing.log10_variance": -2,
    "mixing.wedge_angle_rad": 0.1,
    "mixing.wedge_buffer_us": 0.1,
    "signal.log10_variance": -3.5,
    "signal.length_mhz": 0.5,
}
NOISE = 0.01


class Case:
    """A draw from the model out to the `longest` baseline, and a second draw of its noise."""

    def __init__(self, longest, seed=None, freq=FREQ):
        self.rng = np.random.default_rng(longest if seed is None else seed)
        self.edges = np.arange(50, longest + 1, 25.0)
        u, v = np.meshgrid(*[np.arange(-60, 61) / FIELD] * 2)
        kept = (np.hypot(u, v) >= 50) & (np.hypot(u, v) <= longest)
        kept &= (v > 0) | ((v == 0) & (u > 0))
        self.noise, data = NOISE * self.rng.normal(size=(2, len(freq), 2 * kept.sum())).view(
            complex
        )
        self._ring = np.digitize(np.hypot(u, v)[kept], self.edges)
        variance = self.variance_of(self.noise)
        self.cube = VisibilityCube(data, variance, freq, u[kept], v[kept], FIELD)
        blank = self._model()
        self.truth = np.array([TRUTH[name] for name in blank.names])
        white = data / NOISE
        for process in blank.processes(self.truth):
            cells = process.group.cells
            covariance = process.coherent + np.diag(variance[:, cells[0]])
            data[:, cells] = np.linalg.cholesky(covariance) @ white[:, cells]
        self.model = self._model()

    def variance_of(self, noise):
        """As ps_eor estimates it, for each channel and bin."""
        variance = np.empty(noise.shape)
        for own in (self._ring == number for number in np.unique(self._ring)):
            variance[:, own] = np.c_[noise[:, own].real, noise[:, own].imag].var(1, keepdims=True)
        return variance

    def spectrum(self, fitted):
        estimator = Estimator.of(self.cube, self.model.data, DEMO.spectrum)
        return recover_spectrum(self.model, fitted, estimator, DEMO.spectrum.draws, self.rng)

    def _model(self):
        return Model(DEMO.gpr.models["analytic"], GroupedData.of(self.cube, self.edges))


def peer_cubes(cube, arrays, halves):
    from ps_eor.datacube import CartDataCube, ImageMetaData

    meta = ImageMetaData.from_res(FIELD / 128, (128, 128))
    u, v = (np.concatenate([axis, -axis][:halves]) for axis in (cube.u, cube.v))
    return [CartDataCube(np.hstack([each] * halves), u, v, FREQ, meta) for each in arrays]


def peer_kernels():
    from ps_eor.ml_gpr.kernels import UVScaledKernel

    return {
        "intrinsic": UVScaledKernel("matern52"),
        "mixing": UVScaledKernel("rbf", wedge_parametrization=True),
        "signal": UVScaledKernel("exponential"),
    }


def move_kernels(kernels, names, point):
    theirs = {
        "length_mhz": "lengthscale",
        "wedge_angle_rad": "theta_rad",
        "wedge_buffer_us": "delay_buffer_us",
        "log10_variance": "variance",
    }
    for name, value in zip(names, point, strict=True):
        component, key = name.split(".")
        setattr(kernels[component], theirs[key], 10**value if "log10" in key else value)


class Peer:
    """ps_eor's process on a case. As shipped it holds both halves of the uv plane."""

    def __init__(self, case, halves):
        from ps_eor.ml_gpr.kernels import WhiteHeteroscedasticKernel
        from ps_eor.ml_gpr.multidata import MultiData
        from ps_eor.ml_gpr.regressor import MultiGPRegressor

        self.cube, noise = peer_cubes(case.cube, (case.cube.data, case.noise), halves)
        self.kernels = peer_kernels()
        self.binned = MultiData(self.cube, noise, uv_bins=list(pairwise(case.edges)))
        parts = self.kernels | {"noise": WhiteHeteroscedasticKernel()}
        self.process, self._names = MultiGPRegressor(self.binned, parts), case.model.names

    def move_to(self, point):
        move_kernels(self.kernels, self._names, point)

    def log_likelihood(self, point):
        import torch

        self.move_to(point)
        with torch.no_grad():
            return float(self.process.log_marginal_likelihood())
