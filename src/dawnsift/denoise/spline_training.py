"""Training the fast denoiser, in single precision since it must resolve a part in a thousand."""

from pathlib import Path

import numpy as np
import torch

from dawnsift.core.seeds import stream
from dawnsift.core.units import Array
from dawnsift.denoise.examples import Examples
from dawnsift.denoise.spline_network import STUDENT_DEGREES, forward, layer_shapes, prepare
from dawnsift.denoise.training import best_device, train
from dawnsift.settings.denoiser import SplineSettings


def _train_member(
    examples: Examples, settings: SplineSettings, seed: int, checkpoint: Path | None = None
) -> dict[str, Array]:
    torch.manual_seed(seed)
    device, weights = best_device(), torch.nn.ParameterDict()
    for name, (inputs, outputs) in layer_shapes(settings.width, settings.rounds).items():
        # The layers that write start at zero, so that training starts from the Wiener filter.
        size = 0.0 if name.startswith(("write", "final")) else inputs**-0.5
        weights[name] = torch.nn.Parameter(size * torch.randn(inputs, outputs))
        weights[f"{name}_bias"] = torch.nn.Parameter(torch.zeros(outputs))
    weights.to(device)
    prior = examples.prior(stream(seed, "prior"))

    def loss_at(rng: np.random.Generator) -> torch.Tensor:
        batch = examples.on_any_grid(settings.batch_size, rng)
        inputs = prepare(batch.basis, batch.realisation, prior) | {
            "target": np.log(batch.mean, dtype=np.float32)
        }
        tensors = {name: torch.from_numpy(value).to(device) for name, value in inputs.items()}
        estimate, log_scale = forward(dict(weights), tensors, torch)
        misses = (estimate - tensors["target"]) * torch.exp(-log_scale)
        student = (STUDENT_DEGREES + 1) / 2 * torch.log1p(misses**2 / STUDENT_DEGREES)
        return (student + log_scale - tensors["log_error"]).mean()

    return prior | train(weights, loss_at, settings, seed, checkpoint)


def train_spline(
    examples: Examples, settings: SplineSettings, seed: int, checkpoint: Path | None = None
) -> dict[str, Array]:
    """Train each of the fast denoiser's networks, and return the weights for `SplineDenoiser`."""
    weights: dict[str, Array] = {}
    for member in range(settings.members):
        own = checkpoint and checkpoint.with_suffix(f".{member}")
        trained = _train_member(examples, settings, seed + member, own)
        weights |= {f"{member}/{name}": values for name, values in trained.items()}
    return weights
