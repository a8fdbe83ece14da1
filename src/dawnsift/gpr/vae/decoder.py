"""The VAE's decoder in NumPy, and the shapes that it is trained on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from dawnsift.core.units import Array
from dawnsift.formats import records

LEAK = 0.2  # slope of the hidden layers' activation below zero


def to_shape(k_mpc: Array, delta2: Array) -> Array:
    """Reduce spectra [..., k] to the shape that the VAE learns: ln(Delta^2 / k), less its mean."""
    logarithm = np.log(delta2 / k_mpc)
    return np.asarray(logarithm - logarithm.mean(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Decoder:
    """The trained decoder of the VAE, which maps a 2D latent point to the shape of a spectrum.

    Attributes
    ----------
    k_mpc : array [k]
        The wavenumbers of the decoded spectra, in 1/Mpc.
    layers : list of pairs of arrays
        Each layer's weights [input, output] and biases [output].
    """

    k_mpc: Array  # in 1/Mpc
    layers: list[tuple[Array, Array]]  # weights [input, output] and biases

    def delta2(self, latent: Array) -> Array:
        """Decode latent points [point, 2] into Delta^2 [point, k], of arbitrary amplitude."""
        return self.with_derivatives(latent)[0]

    def with_derivatives(self, latent: Array) -> tuple[Array, Array]:
        """Decode latent points [point, 2] into Delta^2 [point, k] and its derivatives.

        The derivatives are [2, point, k], by each latent coordinate in turn.
        """
        values, slopes = latent, np.eye(2)[:, None]
        for weights, bias in self.layers[:-1]:
            values = values @ weights + bias
            gain = np.where(values > 0, 1, LEAK)
            values, slopes = gain * values, gain * (slopes @ weights)
        weights, bias = self.layers[-1]
        delta2 = self.k_mpc * np.exp(values @ weights + bias)
        return delta2, delta2 * (slopes @ weights)

    def write(self, path: str | Path, **notes: float) -> None:
        """Store the decoder as an `.npz` file, with any `notes` on its training."""
        arrays = {"k_mpc": self.k_mpc, "layers": len(self.layers), **notes}
        for number, (weights, bias) in enumerate(self.layers):
            arrays |= {f"weights_{number}": weights, f"bias_{number}": bias}
        records.write_arrays(path, "vae", arrays)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a decoder that `write` stored."""
        arrays = records.read_arrays(path, "vae")
        count = int(arrays["layers"])
        return cls(
            arrays["k_mpc"], [(arrays[f"weights_{n}"], arrays[f"bias_{n}"]) for n in range(count)]
        )
