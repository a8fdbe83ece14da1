"""A U-Net conditioned on the diffusion time, after Ho et al. 2020."""

from itertools import pairwise

import torch
from torch import nn
from torch.nn import functional

FREQUENCIES = 8


class _Block(nn.Module):
    """Two convolutions around a residual path; the time scales and shifts the features between."""

    def __init__(self, before: int, after: int, embedding: int) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Conv2d(before, after, 3, padding=1), nn.GroupNorm(4, after))
        self.second = nn.Sequential(nn.SiLU(), nn.Conv2d(after, after, 3, padding=1))
        self.modulation = nn.Linear(embedding, 2 * after)
        self.bypass = nn.Conv2d(before, after, 1) if before != after else nn.Identity()

    def forward(self, x: torch.Tensor, time: torch.Tensor) -> torch.Tensor:
        scale, shift = self.modulation(time)[..., None, None].chunk(2, dim=1)
        return self.bypass(x) + self.second(self.first(x) * (1 + scale) + shift)


class UNet(nn.Module):
    """A U-Net with attention at its deepest level. Each of its `levels` halves the grid."""

    def __init__(self, inputs: int, channels: int, levels: int) -> None:
        super().__init__()
        widths, embedding = [channels * 2**level for level in range(levels + 1)], 4 * channels
        deepest = widths[-1]
        self.time = nn.Sequential(
            nn.Linear(2 * FREQUENCIES, embedding),
            nn.SiLU(),
            nn.Linear(embedding, embedding),
            nn.SiLU(),
        )
        self.entry = nn.Conv2d(inputs, channels, 3, padding=1)
        self.down = nn.ModuleList(
            _Block(a, b, embedding) for a, b in pairwise([channels, *widths[:-1]])
        )
        self.middle = _Block(widths[-2], deepest, embedding)
        self.attention = nn.MultiheadAttention(deepest, 4, batch_first=True)
        self.up = nn.ModuleList(_Block(a + b, b, embedding) for a, b in pairwise(widths[::-1]))
        self.exit = nn.Conv2d(channels, 1, 1)
        nn.init.zeros_(self.exit.weight)

    def forward(self, x: torch.Tensor, t: torch.Tensor) -> torch.Tensor:
        """Map planes x [example, input, y, x] at diffusion times t [example] to [example, y, x]."""
        phase = t[:, None].sqrt() * 1.6 ** torch.arange(FREQUENCIES, device=t.device)
        time = self.time(torch.cat([phase.sin(), phase.cos()], dim=1))
        x = self.entry(x)
        skipped = []
        for block in self.down:
            skipped.append(block(x, time))
            x = functional.avg_pool2d(skipped[-1], 2, ceil_mode=True)
        x = self.middle(x, time)
        tokens = functional.layer_norm(x.flatten(2).transpose(1, 2), x.shape[1:2])
        x = x + self.attention(tokens, tokens, tokens, need_weights=False)[0].transpose(
            1, 2
        ).reshape(x.shape)
        for block, skip in zip(self.up, reversed(skipped), strict=True):
            x = block(torch.cat([functional.interpolate(x, skip.shape[2:]), skip], dim=1), time)
        return self.exit(x)[:, 0]
