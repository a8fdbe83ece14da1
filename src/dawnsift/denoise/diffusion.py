"""Learning the score of the SDE, and solving its probability-flow ODE."""

import math
from collections.abc import Callable

import torch

from dawnsift.denoise.sde import marginal, time_of

EARLIEST = 1e-3

# The noise in x(t), given x(t) and t [example]: minus the score, times the noise's scale.
type NoisePredictor = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def score_matching_loss(
    predict: NoisePredictor, clean: torch.Tensor, mask: torch.Tensor
) -> torch.Tensor:
    """The mean squared error of the predicted noise, at a random diffusion time for each example.

    `clean` holds the examples [example, ...] before any noise is added. `mask` has the same shape,
    and is one for the values that count and zero for the others.
    """
    t = EARLIEST + (1 - EARLIEST) * torch.rand(len(clean), device=clean.device)
    kept, spread = (each.reshape(-1, *[1] * (clean.ndim - 1)) for each in marginal(t, torch))
    noise = torch.randn_like(clean)
    errors = (predict(kept * clean + spread * noise, t) - noise) ** 2
    return (errors * mask).mean() / mask.mean()


@torch.no_grad()
def solve(predict: NoisePredictor, x: torch.Tensor, steps: int, start: float = 1.0) -> torch.Tensor:
    """Denoise x [example, ...] by integrating the probability-flow ODE from `start` to time zero.

    Each step calls the network once. With `kept` and `spread` the two factors of `sde.marginal`,
    y = x / kept and s = spread / kept, the ODE is dy/ds = (y - denoised) / s. It is integrated
    exactly for an estimate of the denoised x that is linear in ln s (DPM-Solver++, Lu et al. 2022).
    """
    kept, spread = marginal(torch.tensor([start, EARLIEST], dtype=torch.float64), torch)
    ends = (spread / kept) ** (1 / 7)  # steps shrink towards the end, as Karras et al. 2022 advise
    levels = (
        torch.linspace(float(ends[0]), float(ends[1]), steps, dtype=torch.float64) ** 7
    ).tolist()
    y, previous = x / float(kept[0]), None
    for number, level in enumerate(levels):
        t = x.new_full((len(x),), time_of(level))
        denoised = y - level * predict(y / math.hypot(1, level), t)
        if number + 1 < steps:
            ratio, heading = levels[number + 1] / level, denoised
            if previous is not None:
                heading = denoised + (denoised - previous) * math.log(ratio) / (
                    2 * math.log(level / levels[number - 1])
                )
            y, previous = heading + ratio * (y - heading), denoised
    return denoised
