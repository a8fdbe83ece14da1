"""The paper's method: a conditional score model, and the median of its probability-flow draws.

The paper diffuses the whole mean spectrum, over eleven decades. Here it is the mean's logarithm
less the classical smoother's, in units of that smoother's error, which a small network can learn.
"""

from pathlib import Path

import numpy as np
import torch

from dawnsift.core.units import Array
from dawnsift.denoise import diffusion
from dawnsift.denoise.basis import Basis
from dawnsift.denoise.examples import Examples
from dawnsift.denoise.sde import marginal
from dawnsift.denoise.training import best_device, train
from dawnsift.denoise.unet import UNet
from dawnsift.errors import InputError
from dawnsift.settings.denoiser import ScoreSettings

CONDITIONS = 7
DRAWS_AT_ONCE = 256


def _on_grid(basis: Basis, values: Array, device: torch.device) -> torch.Tensor:
    """[..., measured bin] as [..., k_perp, k_par], with zeros elsewhere."""
    full = np.zeros((*values.shape[:-1], *basis.grid.shape), np.float32)
    full[..., basis.measured] = values
    return torch.from_numpy(full).to(device)


def _condition(
    basis: Basis, delta2: Array, device: torch.device
) -> tuple[torch.Tensor, Array, Array]:
    """The network's view of realisations; the smoother's logarithm; and the unit of differences."""
    smooth = basis.fit(delta2) @ basis.design.T
    unit = np.sqrt(np.sum((basis.design @ basis.gain.T) ** 2 / basis.weight, axis=1) + 0.03**2)
    residual = np.arcsinh((np.log(delta2) - smooth) * basis.weight**0.5)
    shape = smooth - smooth.mean(axis=1, keepdims=True)
    planes = [
        residual,
        shape,
        np.tanh(smooth / 6),
        np.log(basis.count) / 4,
        basis.reach,
        basis.angle,
        1.0,
    ]
    return _on_grid(basis, np.stack(np.broadcast_arrays(*planes), axis=1), device), smooth, unit


def _predictor(network: UNet, condition: torch.Tensor) -> diffusion.NoisePredictor:
    def predict(x: torch.Tensor, t: torch.Tensor) -> torch.Tensor:
        # The first term is the answer for white, standard data, so the network adds a correction.
        kept, spread = (each[:, None, None] for each in marginal(t, torch))
        seen = torch.cat([(x * condition[:, -1])[:, None], condition], dim=1)
        return spread * x + kept * network(seen, t).float()

    return predict


def _network(settings: ScoreSettings) -> UNet:
    return UNet(1 + CONDITIONS, settings.channels, settings.levels).to(best_device())


def train_score(
    examples: Examples, settings: ScoreSettings, seed: int, checkpoint: Path | None = None
) -> dict[str, Array]:
    """Train the diffusion model, and return its weights by name, for `ScoreDenoiser`."""
    torch.manual_seed(seed)
    network, device = _network(settings), best_device()

    def loss_at(rng: np.random.Generator) -> torch.Tensor:
        batch = examples.on_own_grid(settings.batch_size, rng)
        condition, smooth, unit = _condition(batch.basis, batch.realisation, device)
        clean = _on_grid(batch.basis, np.arcsinh((np.log(batch.mean) - smooth) / unit), device)
        return diffusion.score_matching_loss(
            _predictor(network, condition), clean, condition[:, -1]
        )

    return train(network, loss_at, settings, seed, checkpoint, mixed_precision=True)


class ScoreDenoiser:
    """A trained diffusion model, as a `Denoiser`.

    Its estimate is the median of its draws, and its error is half their central 68% interval. It
    takes only the `shapes` of grid, [k_perp bins, k_par bins], that it was trained on.
    """

    def __init__(
        self, weights: dict[str, Array], settings: ScoreSettings, shapes: list[list[int]]
    ) -> None:
        self._settings, self._shapes, self._network = settings, shapes, _network(settings).eval()
        self._network.load_state_dict(
            {name: torch.from_numpy(each) for name, each in weights.items()}
        )

    def __call__(self, basis: Basis, delta2: Array) -> tuple[Array, Array]:
        if list(basis.grid.shape) not in self._shapes:
            raise InputError(
                f"This diffusion model knows only grids of {self._shapes} bins, not {basis.grid.shape}."
            )
        device, draws = best_device(), self._settings.draws
        conditions, smooth, unit = _condition(basis, delta2, device)
        # Every spectrum starts from the same draws of the prior, in pairs of opposite sign, so its
        # result does not depend on its place in a batch.
        half = torch.randn(
            (-(-draws // 2), *basis.grid.shape), generator=torch.Generator().manual_seed(0)
        )
        prior, quantiles = torch.cat([half, -half])[:draws].to(device), []
        for condition in conditions.split(max(1, DRAWS_AT_ONCE // draws)):
            predict = _predictor(self._network, condition.repeat_interleave(draws, dim=0))
            solved = diffusion.solve(
                predict, prior.repeat(len(condition), 1, 1), self._settings.solver_steps
            )
            samples = solved.cpu().numpy()[:, basis.measured].reshape(len(condition), draws, -1)
            quantiles.append(
                np.quantile(samples, [0.16, 0.5, 0.84], axis=1, method="median_unbiased")
            )
        lower, median, upper = np.exp(
            smooth + unit * np.sinh(np.concatenate(quantiles, axis=1).clip(-5, 5))
        )
        return median, (upper - lower) / 2
