"""The training loop that both kinds of denoiser share."""

import math
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from dawnsift.core.progress import Progress, logger
from dawnsift.core.seeds import child_seed, stream
from dawnsift.core.units import Array
from dawnsift.formats.atomic import atomic
from dawnsift.settings.denoiser import ScoreSettings, SplineSettings

CHECKPOINT_SECONDS = 60.0
WARM_UP_SHARE = 0.03
WEIGHT_DECAY = 0.03


def best_device() -> torch.device:
    """A CUDA GPU if there is one, or else the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def train(
    network: torch.nn.Module,
    loss_at: Callable[[np.random.Generator], torch.Tensor],
    settings: SplineSettings | ScoreSettings,
    seed: int,
    checkpoint: Path | None = None,
    mixed_precision: bool = False,
) -> dict[str, Array]:
    """Train a network with AdamW and a cosine schedule, and return its weights by name.

    `loss_at` draws a batch with the generator that it is given, and returns the loss. Training
    resumes from the `checkpoint` if that file exists. Each step's random numbers follow from its
    number, so a resumed run ends as an uninterrupted one does.
    """
    device, steps = next(network.parameters()).device, settings.steps
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    start, saved, progress = 0, time.monotonic(), Progress()
    recent: deque[float] = deque(maxlen=500)
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        start = state["step"]
        logger.info(f"resuming from step {start}")
    for step in range(start, steps):
        warmth = min(1.0, (step + 1) / (WARM_UP_SHARE * steps))
        rate = settings.learning_rate * warmth * (1 + math.cos(math.pi * step / steps)) / 2
        optimiser.param_groups[0]["lr"] = rate
        torch.manual_seed(child_seed(seed, step))
        with torch.autocast(
            device.type, torch.bfloat16, enabled=mixed_precision and device.type == "cuda"
        ):
            loss = loss_at(stream(seed, step))
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(
            network.parameters(), 1.0, error_if_nonfinite=True, foreach=True
        )
        optimiser.step()
        recent.append(loss.item())
        progress.say(f"step {step + 1} of {steps}: loss {np.mean(recent):.4f}")
        if checkpoint and time.monotonic() - saved > CHECKPOINT_SECONDS:
            state = {
                "network": network.state_dict(),
                "optimiser": optimiser.state_dict(),
                "step": step + 1,
            }
            with atomic(checkpoint) as partial:
                torch.save(state, partial)
            saved = time.monotonic()
    return {name: value.detach().cpu().numpy() for name, value in network.state_dict().items()}
