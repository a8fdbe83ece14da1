"""The fast denoiser: a network that improves a Wiener filter's spline in a few rounds.

Each round sees the current spline and how significant the residuals are, both whitened, and takes
a step in units of the filter's own error. It runs in NumPy; training runs the same code in torch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.linalg import lapack

from dawnsift.core.units import Array
from dawnsift.denoise.basis import LEAST_SCATTER, SIZE, Basis, excess, spline_design

STUDENT_DEGREES = 6  # of the errors in ln Delta^2 that training assumes
SIGMA_PER_SCALE = 1.09  # half the width of that distribution's central 68.3%
CONTEXT = SIZE + 2
COARSE_NODES = (8, 6)  # of the splines for the error bar
COARSE = COARSE_NODES[0] * COARSE_NODES[1]


def layer_shapes(width: int, rounds: int) -> dict[str, tuple[int, int]]:
    """The numbers of inputs and outputs of each of the network's layers, by name."""
    shapes = {"context": (CONTEXT, width), "level": (2, width), "final": (width, 2 * COARSE)}
    for number in range(rounds):
        shapes[f"read{number}"] = (2 * SIZE, width)
        shapes[f"think{number}"] = (width, 2 * width)
        shapes[f"write{number}"] = (width, 2 * SIZE)
    return shapes


def prepare(basis: Basis, delta2: Array, prior: Mapping[str, Array]) -> dict[str, Array]:
    """Compute the network's inputs from Delta^2 [spectrum, measured bin] in mK^2.

    A spline is `prior_mean` plus `prior_root` times a latent vector, which is standard normal
    under the prior. The start is that prior's Wiener filter.
    """
    design, logarithm = basis.design @ prior["prior_root"], np.log(delta2)
    level = logarithm @ (basis.weight**0.5 / np.sum(basis.weight**0.5))
    logarithm = logarithm - level[:, None] - basis.design @ prior["prior_mean"]
    weighted = design * basis.weight[:, None]
    # The filter's errors are this matrix's transpose times white noise.
    root, _ = lapack.dtrtri(np.linalg.cholesky(np.eye(SIZE) + design.T @ weighted), lower=True)
    significance = weighted @ root.T
    box = np.log([basis.grid.cells / 64, basis.grid.box_mpc / basis.grid.cells / 2.5])
    inputs = {
        "logarithm": logarithm,
        "offset": level[:, None] + basis.design @ prior["prior_mean"],
        "start": (logarithm - basis.log_bias) @ significance @ root,
        "level": level[:, None],
        "context": np.r_[np.log(np.diag(root)) / 2 + 0.5, 3 * box],
        "design": design.T,
        "significance": significance,
        "root": root,
        "coarse": spline_design(basis.reach, basis.angle, COARSE_NODES).T,
        "log_count": np.log(basis.count),
        "log_error": np.log(np.sum((design @ root.T) ** 2, axis=1) + LEAST_SCATTER**2) / 2,
    }
    return {name: np.ascontiguousarray(value, np.float32) for name, value in inputs.items()}


def forward(weights: Mapping[str, Any], inputs: Mapping[str, Any], xp: Any) -> tuple[Any, Any]:
    """Run one network on the inputs from `prepare`. `xp` is the array module: numpy or torch.

    It returns ln of the mean Delta^2 in mK^2, and ln of the scale of that logarithm's error. Both
    are [spectrum, measured bin].
    """

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name] + weights[f"{name}_bias"]

    def sigmoid(values: Any) -> Any:
        return (1 + xp.tanh(values / 2)) / 2

    def normalised(values: Any) -> Any:
        return values / xp.sqrt((values * values).mean(-1)[:, None] + 1e-3)

    def residual(latent: Any) -> tuple[Any, Any]:
        """The spline, and the data over it less one, which has no bias at the true mean."""
        fitted = latent @ inputs["design"]
        return fitted, excess(inputs["logarithm"] - fitted, xp)

    level, latent = inputs["level"], inputs["start"]
    brightness = xp.concatenate([xp.tanh(level / 6 - 0.3), xp.tanh(level / 2 - 1)], -1)
    state = layer("context", inputs["context"]) + layer("level", brightness)
    for number in range(sum(name.startswith("think") for name in weights) // 2):
        evidence = residual(latent)[1] @ inputs["significance"]
        seen = xp.concatenate([latent, 2 * xp.tanh(evidence / 4)], -1)
        state = state + layer(f"read{number}", seen)
        thought, width = layer(f"think{number}", normalised(state)), state.shape[1]
        gate = thought[:, :width]
        state = state + gate * sigmoid(gate) * thought[:, width:]
        change = layer(f"write{number}", normalised(state))
        step = xp.tanh(change[:, :SIZE]) * evidence + change[:, SIZE:]
        latent = latent + step @ inputs["root"]
    fitted, left = residual(latent)
    final = layer("final", normalised(state))
    # A bin with many modes may keep structure that is too fine for the spline.
    kept = sigmoid(inputs["log_count"] - 8 + 2 * final[:, :COARSE] @ inputs["coarse"])
    log_scale = inputs["log_error"] + final[:, COARSE:] @ inputs["coarse"]
    return inputs["offset"] + fitted + xp.log1p(0.999 * kept * left), log_scale


class SplineDenoiser:
    """The fast denoiser, which averages several networks with weights named `<member>/<layer>`."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._members: dict[str, dict[str, Array]] = {}
        for key, values in weights.items():
            member, name = key.split("/")
            self._members.setdefault(member, {})[name] = values

    def __call__(self, basis: Basis, delta2: Array) -> tuple[Array, Array]:
        """The mean and its error, both [spectrum, measured bin] in mK^2."""
        outputs = [
            forward(each, prepare(basis, delta2, each), np) for each in self._members.values()
        ]
        logarithm, log_scale = np.mean(outputs, axis=0, dtype=float)
        # The overall level is the realisation's own. A network can shift it by little on spectra like
        # those it learnt from, and shifts it wrongly, by several percent, on others.
        left = excess(np.log(delta2) - logarithm)
        mean = np.exp(logarithm) * (1 + np.average(left, axis=1, weights=basis.weight))[:, None]
        return mean, mean * np.tanh(SIGMA_PER_SCALE * np.exp(log_scale) / 2) * 2
