"""The VAE's decoder in NumPy, and the shapes that it is trained on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from dawnsift.core.units import Array
from dawnsift.formats import records

LEAK = 0.2  # slope of the hidden layers' activation below zero


def to_shape(k_mpc: Array, delta2: Array) -> Array:
    """What the VAE learns: ln(Delta^2 / k), less its mean over k."""
    logarithm = np.log(delta2 / k_mpc)
    return np.asarray(logarithm - logarithm.mean(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Decoder:
    k_mpc: Array  # in 1/Mpc
    layers: list[tuple[Array, Array]]  # weights [input, output] and biases

    def delta2(self, latent: Array) -> Array:
        """Spectra [point, k], of no particular amplitude, at latent points [point, 2]."""
        return self.with_derivatives(latent)[0]

    def with_derivatives(self, latent: Array) -> tuple[Array, Array]:
        """Those spectra, and their derivatives [2, point, k] by each latent coordinate."""
        values, slopes = latent, np.eye(2)[:, None]
        for weights, bias in self.layers[:-1]:
            values = values @ weights + bias
            gain = np.where(values > 0, 1, LEAK)
            values, slopes = gain * values, gain * (slopes @ weights)
        weights, bias = self.layers[-1]
        delta2 = self.k_mpc * np.exp(values @ weights + bias)
        return delta2, delta2 * (slopes @ weights)

    def write(self, path: str | Path, **notes: float) -> None:
        arrays = {"k_mpc": self.k_mpc, "layers": len(self.layers), **notes}
        for number, (weights, bias) in enumerate(self.layers):
            arrays |= {f"weights_{number}": weights, f"bias_{number}": bias}
        records.write_arrays(path, "vae", arrays)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        arrays = records.read_arrays(path, "vae")
        count = int(arrays["layers"])
        return cls(
            arrays["k_mpc"], [(arrays[f"weights_{n}"], arrays[f"bias_{n}"]) for n in range(count)]
        )
