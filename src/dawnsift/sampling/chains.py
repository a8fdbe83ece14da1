"""Markov chains that move side by side, by Hamiltonian trajectories and by jumps to fresh draws."""

from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
from scipy.special import log_softmax

from dawnsift.sampling.mixture import Mixture
from dawnsift.sampling.target import Density
from dawnsift.units import Array

WANTED_ACCEPTANCE = 0.7
TRAJECTORY = 1.5  # its length, in the widths of the posterior
MOST_LEAPS = 12
DRAWS_A_SWEEP, DRAWS_OVER_RATE = (8, 48), 120  # for each chain: the range, and the rule within it


@dataclass(frozen=True)
class Points:
    """The chains' states and the mixture's draws. All but the first array are [step, chain]."""

    unit: Array  # [step, chain, dimension], in the unit cube
    log_like: Array
    # The log of the posterior's density over the mixture's. It is not divided by the evidence.
    log_ratio: Array
    is_state: Array

    def joined(self, other: Self) -> Self:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))


class Chains:
    """Chains on a density, which start at `z` [chain, dimension].

    A mixture that resembles the posterior serves both kinds of move. A jump proposes a draw of it,
    which can cross between peaks. A trajectory takes its scales from the component that the chain
    is in, which lets it follow a curved ridge, and reach what the mixture has missed.
    """

    def __init__(self, density: Density, z: Array, rng: np.random.Generator) -> None:
        self._density, self._rng = density, rng
        self.move_to(z)
        self._step = density.size**-0.25
        self._jump_rate = 0.1  # the share of the last jumps that were accepted

    def move_to(self, z: Array) -> None:
        """Put the chains at these points, as when the density's coordinates have changed."""
        self.z = z.copy()
        self._height, self._gradient = self._density.with_gradient(z)

    def _accept(self, gain: Array) -> Array:
        return np.asarray(gain > -self._rng.exponential(size=gain.shape))

    def trajectory(self, mixture: Mixture) -> None:
        """One move of Hamiltonian Monte Carlo for every chain."""
        rng, chains = self._rng, np.arange(len(self.z))
        belongs = log_softmax(mixture.log_parts(self.z), axis=0)
        component = np.argmax(belongs + rng.gumbel(size=belongs.shape), axis=0)
        # Steps vary between moves, so that a chain in a narrow place gets some short ones.
        step = self._step * np.exp(rng.uniform(-0.7, 0.3, (len(chains), 1)))
        roots, momentum = mixture.roots[component], rng.standard_normal(self.z.shape)
        before = self._height + belongs[component, chains] - np.vecdot(momentum, momentum) / 2
        z, height, gradient = self.z, self._height, self._gradient
        for _ in range(min(round(TRAJECTORY / self._step) + 1, MOST_LEAPS)):
            momentum = momentum + step / 2 * np.vecmat(gradient, roots)
            z = z + step * np.matvec(roots, momentum)
            height, gradient = self._density.with_gradient(z)
            momentum = momentum + step / 2 * np.vecmat(gradient, roots)
        with np.errstate(invalid="ignore", over="ignore"):  # where a trajectory has diverged
            energy_gain = (
                height - np.vecdot(momentum, momentum) / 2 + belongs[component, chains] - before
            )
            moved_out = (
                log_softmax(mixture.log_parts(z), 0)[component, chains] - belongs[component, chains]
            )
            taken = self._accept(energy_gain + moved_out)
        self.z[taken], self._height[taken], self._gradient[taken] = (
            z[taken],
            height[taken],
            gradient[taken],
        )
        acceptance = np.mean(np.exp(np.minimum(np.nan_to_num(energy_gain, nan=-np.inf), 0)))
        self._step = min(self._step * np.exp(acceptance - WANTED_ACCEPTANCE), 1.2)

    def _points(self, mixture: Mixture, z: Array, heights: Array, is_state: bool) -> Points:
        """A record of the points `z` [point, dimension], which go to each chain in turn."""
        shape = -1, len(self.z)
        return Points(
            self._density.coordinates.to_unit(z).reshape(*shape, z.shape[1]),
            (heights - self._density.log_prior(z)).reshape(shape),
            (np.maximum(heights, -1e300) - mixture.log_density(z)).reshape(shape),
            np.full(len(z), is_state).reshape(shape),
        )

    def _states(self, mixture: Mixture) -> Points:
        return self._points(mixture, self.z, self._height, is_state=True)

    def _jumps(self, mixture: Mixture) -> Points:
        """Offer each chain some draws in turn, and give those. The more succeed, the more follow."""
        count = int(np.clip(DRAWS_OVER_RATE * self._jump_rate, *DRAWS_A_SWEEP))
        z = mixture.draw(count * len(self.z), self._rng)
        drawn = self._points(mixture, z, self._density(z), is_state=False)
        (ratio,), moved, total = self._states(mixture).log_ratio, np.zeros(len(self.z), bool), 0
        for own, own_ratio in zip(z.reshape(count, *self.z.shape), drawn.log_ratio, strict=True):
            taken = self._accept(own_ratio - ratio)
            self.z[taken], ratio[taken] = own[taken], own_ratio[taken]
            moved, total = moved | taken, total + taken.sum()
        if moved.any():
            self._height[moved], self._gradient[moved] = self._density.with_gradient(self.z[moved])
        self._jump_rate = total / len(z)
        return drawn

    def run(self, mixture: Mixture, sweeps: int) -> Points:
        """Alternate the two moves, and record the chains' states after each."""
        points = []
        for _ in range(sweeps):
            points += [self._jumps(mixture), self._states(mixture)]
            self.trajectory(mixture)
            points.append(self._states(mixture))
            if self._density.exhausted:
                break
        return reduce(Points.joined, points)
