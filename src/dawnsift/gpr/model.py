"""A model bound to data: from points in its prior to covariances."""

import copy
from collections.abc import Collection
from typing import Self

import numpy as np

from dawnsift.errors import InputError
from dawnsift.gpr import kernels, signal_kernels, specification
from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.vae import Decoder
from dawnsift.units import Array, Settings


def _kernel(component: Settings, data: BinnedData, decoder: Decoder | None) -> kernels.Kernel:
    match component["kernel"]:
        case "vae" if decoder is None:
            raise InputError("This model has a vae kernel, so it needs a trained decoder.")
        case "vae" if decoder is not None:
            return signal_kernels.learned(decoder, data)
        case "table":
            k, delta2 = (np.array(component[key], float) for key in ("k_h_mpc", "delta2"))
            return signal_kernels.tabulated(k, delta2, data)
        case "curved":
            return signal_kernels.curved(data)
        case "bands":
            return signal_kernels.free_bands(np.array(component["k_h_mpc"], float), data)
        case "periodic":
            return kernels.periodic(data)
        case "horizon":
            return kernels.horizon(data)
        case profile:
            return kernels.stationary(profile, data)


class Model:
    """Points are [point, free parameter], in the coordinates that `names` lists."""

    def __init__(self, components: Settings, data: BinnedData, decoder: Decoder | None = None):
        self.data = data
        priors = specification.priors(components, float(np.log10(data.noise.mean())))
        self.priors = {key: prior for key, prior in priors.items() if prior.kind != "fixed"}
        self._fixed = {key: prior.a for key, prior in priors.items() if prior.kind == "fixed"}
        self._components = list(components)
        self._noise = [name for name, each in components.items() if each["kernel"] == "noise"]
        self._kernels = {
            name: _kernel(component, data, decoder)
            for name, component in sorted(components.items())
            if name not in self._noise
        }
        self.names = [
            f"{name}.{'log10_' if prior.kind == 'log10_uniform' else ''}{key}"
            for (name, key), prior in self.priors.items()
        ]

    @property
    def sky(self) -> list[str]:
        """The components other than the noise."""
        return list(self._kernels)

    def holding(self, visibilities: Array) -> Self:
        """The same model, with the same priors, on other visibilities of the same cells."""
        other = copy.copy(self)
        other.data = self.data.holding(visibilities)
        return other

    def to_unit(self, points: Array) -> Array:
        columns = [
            prior.to_unit(x) for prior, x in zip(self.priors.values(), points.T, strict=True)
        ]
        return np.stack(columns, axis=1)

    def from_unit(self, unit: Array) -> Array:
        """Points from the unit cube, on which the prior is uniform."""
        columns = [
            prior.from_unit(u) for prior, u in zip(self.priors.values(), unit.T, strict=True)
        ]
        return np.stack(columns, axis=1)

    def _values(self, points: Array) -> dict[str, dict[str, Array | float]]:
        values: dict[str, dict[str, Array | float]] = {name: {} for name in self._components}
        for (name, key), number in self._fixed.items():
            values[name][key] = number
        columns = points.T[..., None, None]
        for ((name, key), prior), column in zip(self.priors.items(), columns, strict=True):
            values[name][key] = prior.value(column)
        return values

    def covariance(self, points: Array, only: Collection[str] | None = None) -> tuple[Array, Array]:
        """The sky's covariance [point, lag, bin], or some components', and the noise's factor."""
        values = self._values(points)
        total = np.zeros((len(points), len(self.data.lag_mhz), len(self.data.baseline)))
        for name in self._kernels if only is None else only:
            total += self._kernels[name](values[name])
        scale = np.ones(len(points))
        for name in self._noise:
            scale *= np.ravel(values[name]["scale"])
        return total, scale

    def matrices(self, point: Array) -> Array:
        """The data's covariance [bin, channel, channel] at one point, noise included."""
        (sky,), (scale,) = self.covariance(point[None])
        total, diagonal = sky.T.take(self.data.lag_index, axis=1), np.arange(len(self.data.freq_hz))
        total[:, diagonal, diagonal] += scale * self.data.noise.T
        return total
