"""Weighted visibilities, in the amounts that are gridded at once."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self

import numpy as np

from dawnsift.core.interpolation import gauss_rule, terms_needed
from dawnsift.core.units import LIGHT_SPEED, Array

SIDELOBE = 0.1  # of the PSF's peak, at most, half an image away


@dataclass(frozen=True)
class WeightedChunk:
    """The rows and channels of a chunk that are imaged, with their imaging weights.

    Attributes
    ----------
    uvw : array [row, 3]
        The baselines in metres.
    freq_hz : array [channel]
    groups : array [channel]
        The number of the image that each channel goes into.
    weights : array [row, channel] or [row, 1]
    vis : array [row, channel]
        In Jy.
    """

    uvw: Array
    freq_hz: Array
    groups: Array  # of each channel
    weights: Array  # [row, channel], or [row, 1] if all channels have the same
    vis: Array  # [row, channel]

    def thinned(self, field: float, accuracy: float) -> Self:
        """Return a chunk with fewer channels, which images a spectrally smooth model the same.

        Each group's channels are replaced by the nodes of a Gaussian quadrature rule. `vis` is not
        resampled, so the result serves only to image a model. `field` is the largest angle between
        a source and a pixel, in radians.
        """
        steps = np.diff(self.freq_hz)
        if self.weights.shape[1] > 1 or not len(steps) or np.ptp(steps) > 1e-6 * abs(steps[0]):
            return self
        delay = field * np.linalg.norm(self.uvw, axis=1).max() / LIGHT_SPEED
        rules = []
        for group, first, size in zip(*np.unique(self.groups, True, False, True), strict=True):
            terms = terms_needed(np.pi * delay * abs(steps[0]) * size / 2, accuracy / SIDELOBE)
            nodes, weights = gauss_rule(size, min(size, max(3, (terms + 1) // 2)))
            rules.append((first + nodes, np.full(len(nodes), group), weights))
        nodes, groups, weights = map(np.concatenate, zip(*rules, strict=True))
        return replace(
            self,
            freq_hz=self.freq_hz[0] + steps[0] * nodes,
            groups=groups,
            weights=self.weights * weights.astype(np.float32),
        )


def _emptied(held: list[WeightedChunk]) -> WeightedChunk:
    """The chunks as one. Taking them off the list frees their memory."""
    parts, held[:] = held[:], []
    if len(parts) == 1:
        return parts[0]
    width = max(part.weights.shape[1] for part in parts)
    return replace(
        parts[0],
        uvw=np.vstack([part.uvw for part in parts]),
        weights=np.vstack([np.broadcast_to(p.weights, (len(p.uvw), width)) for p in parts]),
        vis=np.vstack([part.vis for part in parts]),
    )


def joined(
    chunks: Iterable[WeightedChunk], enough: Callable[[int], int]
) -> Iterator[WeightedChunk]:
    """Merge consecutive chunks of the same channels, until each has `enough(channels)` rows."""
    for freq_hz, alike in groupby(chunks, lambda chunk: chunk.freq_hz.tolist()):
        held: list[WeightedChunk] = []
        for chunk in alike:
            held.append(chunk)
            if sum(len(each.uvw) for each in held) >= enough(len(freq_hz)):
                yield _emptied(held)
        if held:
            yield _emptied(held)
