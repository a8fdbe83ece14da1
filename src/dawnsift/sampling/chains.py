"""Markov chains that move side by side, by Hamiltonian trajectories and by fresh draws."""

import math
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
from scipy.special import log_softmax, softmax

from dawnsift.core.units import Array
from dawnsift.sampling.mixture import Mixture
from dawnsift.sampling.target import Density

WANTED_ACCEPTANCE = 0.7
TRAJECTORY = 1.5  # its length, in the widths of the posterior
MOST_LEAPS = 12
# A dimension is redrawn while this share of its redraws succeed, and the chains span as much of it.
LEAST_REDRAWS = 0.12
AMPLE_JUMPS = 0.15  # when this share of the jumps succeed, redraws are not worth their cost
CLOSE_FIT = 0.5  # when this share succeed, the draws are nearly independent samples themselves
DRAWS_A_SWEEP, DRAWS_OVER_RATE = (8, 48), 120  # for each chain: the range, and the rule within it


@dataclass(frozen=True)
class Points:
    """A record of the chains' states and of the mixture's draws.

    Attributes
    ----------
    unit : array [step, chain, dimension]
        The points, in the unit cube.
    log_like : array [step, chain]
    log_ratio : array [step, chain]
        ln(likelihood x prior / the mixture's density).
    is_state : bool array [step, chain]
        True for a state of a chain, and false for a draw of the mixture.
    """

    unit: Array  # [step, chain, dimension], in the unit cube
    log_like: Array
    # The log of the posterior's density over the mixture's. It is not divided by the evidence.
    log_ratio: Array
    is_state: Array

    def joined(self, other: Self) -> Self:
        """These points followed by those of `other`, along the axis of steps."""
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))


class Chains:
    """Chains on a density, which start at `z` [chain, dimension].

    They have three kinds of move, and a mixture that resembles the posterior serves the first two.
    A jump proposes a draw of it, which can cross between peaks. A trajectory takes its scales from
    the component that the chain is in, which lets it follow a curved ridge, and reach what the
    mixture has missed. A redraw proposes one parameter afresh from its prior.
    """

    def __init__(self, density: Density, z: Array, rng: np.random.Generator) -> None:
        self._density, self._rng = density, rng
        self.move_to(z)
        self._step = density.size**-0.25
        self._redraw_rates = np.full(density.size, 0.3)  # the share of late ones that were accepted
        # After each trajectory, the chains' places in the unit cube and the likelihood's slopes there.
        self._slopes: list[tuple[Array, Array]] = []
        self._jump_rate = 0.1  # the share of the last jumps that were accepted

    def move_to(self, z: Array) -> None:
        """Put the chains at `z` [chain, dimension], as when the density's coordinates change."""
        self.z = z.copy()
        self._height, self._gradient = self._density.with_gradient(z)

    def _accept(self, gain: Array) -> Array:
        return np.asarray(gain > -self._rng.exponential(size=gain.shape))

    def _scales(self, mixture: Mixture) -> Array:
        """Each component's scales, shrunk in the directions where the chains met steep slopes.

        One direction that is wide but rough, as a reflection's delay is, would otherwise force
        short steps on all the others. It gets the geometric mean of its width and the width of its
        bumps.
        """
        if not self._slopes:
            return mixture.roots
        unit, slopes = np.hstack(self._slopes[len(self._slopes) // 2 :])
        coordinates, size = self._density.coordinates, unit.shape[1]
        z = coordinates.from_unit(unit)
        gradient = slopes * np.exp(coordinates.log_slopes(z)) + coordinates.prior_gradient(z)
        owned, white = softmax(mixture.log_parts(z), axis=0), gradient @ mixture.roots
        # The gradient's mean square is the mean curvature. The component's own counts for a few points.
        curvature = (white * owned[..., None]).mT @ white + size * np.eye(size)
        values, directions = np.linalg.eigh(curvature / (owned.sum(axis=1) + size)[:, None, None])
        return np.asarray(mixture.roots @ (directions * np.maximum(values, 1)[:, None] ** -0.25))

    def _remember_slopes(self) -> None:
        coordinates = self._density.coordinates
        slopes = self._gradient - coordinates.prior_gradient(self.z)
        slopes /= np.exp(coordinates.log_slopes(self.z))
        self._slopes.append((coordinates.to_unit(self.z), slopes))

    def trajectory(self, mixture: Mixture, scales: Array) -> None:
        """One move of Hamiltonian Monte Carlo for every chain.

        `scales` [component, dimension, dimension] are square roots of the steps' covariances.
        """
        rng, chains = self._rng, np.arange(len(self.z))
        belongs = log_softmax(mixture.log_parts(self.z), axis=0)
        component = np.argmax(belongs + rng.gumbel(size=belongs.shape), axis=0)
        # Steps vary between moves, so that a chain in a narrow place gets some short ones.
        step = self._step * np.exp(rng.uniform(-0.7, 0.3, (len(chains), 1)))
        roots, momentum = scales[component], rng.standard_normal(self.z.shape)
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
        self._remember_slopes()

    def redraw(self) -> None:
        """Offer every chain a draw of the prior, in each weakly constrained dimension in turn.

        This crosses a plateau, such as that of a faint component's variance, in one call. A
        trajectory crosses it slowly, since its scale there comes from the cliff at one end.
        """
        density, rates = self._density, self._redraw_rates
        span = np.ptp(density.coordinates.to_unit(self.z), axis=0)
        loose = np.flatnonzero((rates > LEAST_REDRAWS) & (span > LEAST_REDRAWS))
        fresh = density.coordinates.from_unit(self._rng.random(self.z.shape))
        log_like = np.maximum(self._height - density.log_prior(self.z), -1e300)
        for dimension in loose:
            z = self.z.copy()
            z[:, dimension] = fresh[:, dimension]
            offered = density(z) - density.log_prior(z)
            taken = self._accept(offered - log_like)
            self.z[taken], log_like[taken] = z[taken], offered[taken]
            rates[dimension] += (taken.mean() - rates[dimension]) / 3
        if loose.size:
            self.move_to(self.z)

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

    def _jumps(self, mixture: Mixture, ample: int) -> Points:
        """Offer each chain some draws in turn, and return them. More follow if many succeed."""
        count = int(np.clip(DRAWS_OVER_RATE * self._jump_rate, *DRAWS_A_SWEEP))
        if self._jump_rate > CLOSE_FIT:
            count = min(count, math.ceil(ample / self._jump_rate / len(self.z)))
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

    def run(self, mixture: Mixture, sweeps: int, ample: int) -> Points:
        """Make the three moves in turn, and record the chains' states twice in each sweep.

        A mixture that fits closely is asked for no more than an `ample` number of samples a sweep.
        """
        points, scales = [], self._scales(mixture)
        for _ in range(sweeps):
            points += [self._jumps(mixture, ample), self._states(mixture)]
            if self._jump_rate < AMPLE_JUMPS:
                self.redraw()
            self.trajectory(mixture, scales)
            points.append(self._states(mixture))
            if self._density.exhausted:
                break
        return reduce(Points.joined, points)
