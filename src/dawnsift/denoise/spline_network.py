"""The fast denoiser: a network that improves the classical smoother's spline in a few rounds.

Each round sees the current coefficients and how significant the residuals are around each, and
decides how much of a flexible fit to those residuals to accept, and what else to change. It runs in
NumPy; training runs the same code on torch's tensors.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dawnsift.denoise.basis import FLEXIBLE, SIZE, Basis
from dawnsift.units import Array

STUDENT_DEGREES = 6  # of the errors in ln Delta^2 that training assumes
SIGMA_PER_SCALE = 1.09  # half the width of that distribution's central 68.3%
CONTEXT = SIZE + 2


def layer_shapes(width: int, rounds: int) -> dict[str, tuple[int, int]]:
    shapes = {"context": (CONTEXT, width), "level": (2, width), "final": (width, 2 * SIZE)}
    for number in range(rounds):
        shapes[f"read{number}"] = (2 * SIZE, width)
        shapes[f"think{number}"] = (width, width)
        shapes[f"write{number}"] = (width, 2 * SIZE)
    return shapes


def prepare(basis: Basis, delta2: Array) -> dict[str, Array]:
    """The network's inputs for spectra [spectrum, measured bin]."""
    gain, spread = basis.smoother(FLEXIBLE)
    information = basis.weight @ basis.design**2
    logarithm = np.log(delta2)
    level = logarithm @ (basis.weight**0.5 / np.sum(basis.weight**0.5))
    grid = basis.grid
    box = np.log([grid.cells / 64, grid.box_mpc / grid.cells / 2.5])
    inputs = {
        "logarithm": logarithm - level[:, None],
        "start": basis.fit(delta2) - level[:, None],
        "level": level[:, None],
        "context": np.r_[np.log1p(information) / 4 - 0.5, 3 * box],
        "design": basis.design.T,
        "significance": basis.design * basis.weight[:, None] / np.sqrt(information + 1),
        "gain": gain,
        "spread": np.minimum(spread, 0.3),
        "log_count": np.log(basis.count),
        "log_error": np.log(basis.weight) / -4 - 1.9,
    }
    return {name: np.ascontiguousarray(value, np.float32) for name, value in inputs.items()}


def forward(weights: Mapping[str, Any], inputs: Mapping[str, Any], xp: Any) -> tuple[Any, Any]:
    """ln Delta^2 of the mean, and ln of the scale of its error. `xp` is numpy or torch."""

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name] + weights[f"{name}_bias"]

    def sigmoid(values: Any) -> Any:
        return (1 + xp.tanh(values / 2)) / 2

    def activated(values: Any) -> Any:
        values = values / xp.sqrt((values * values).mean(-1)[:, None] + 1e-3)
        return values * sigmoid(values)

    def residual(coefficients: Any) -> tuple[Any, Any]:
        """The spline, and the data over it less one, which has no bias at the true mean."""
        fitted = coefficients @ inputs["design"]
        return fitted, xp.expm1(xp.clip(inputs["logarithm"] - fitted, -5, 1.5))

    level, coefficients = inputs["level"], inputs["start"]
    brightness = xp.concatenate([xp.tanh(level / 6 - 0.3), xp.tanh(level / 2 - 1)], -1)
    state = layer("context", inputs["context"]) + layer("level", brightness)
    for number in range(sum(name.startswith("think") for name in weights) // 2):
        _, excess = residual(coefficients)
        evidence = 3 * xp.arcsinh(excess @ inputs["significance"] / 3)
        state = state + layer(f"read{number}", xp.concatenate([coefficients, evidence], -1))
        state = state + layer(f"think{number}", activated(state))
        change = layer(f"write{number}", activated(state))
        accepted = 2 * sigmoid(change[:, :SIZE] - 1.5) * (excess @ inputs["gain"])
        coefficients = coefficients + accepted + change[:, SIZE:] * inputs["spread"]
    fitted, excess = residual(coefficients)
    final = layer("final", activated(state))
    # A bin with many modes may keep structure that is too fine for the spline.
    kept = sigmoid(inputs["log_count"] - 8 + 2 * final[:, :SIZE] @ inputs["design"])
    log_scale = inputs["log_error"] + final[:, SIZE:] @ inputs["design"]
    return level + fitted + xp.log1p(0.999 * kept * excess), log_scale


class SplineDenoiser:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = weights

    def __call__(self, basis: Basis, delta2: Array) -> tuple[Array, Array]:
        """The mean and its error, both [spectrum, measured bin] in mK^2."""
        logarithm, log_scale = forward(self._weights, prepare(basis, delta2), np)
        mean = np.exp(logarithm.astype(float))
        return mean, mean * np.tanh(SIGMA_PER_SCALE * np.exp(log_scale) / 2) * 2
