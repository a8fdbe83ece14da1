"""The default sampler: Hamiltonian Monte Carlo from the posterior's peaks, and a bridge to ln Z.

1. Climb to the peaks, and put a component of a mixture on each (`peaks`).
2. Run chains, and draw from the mixture (`chains`).
3. Estimate the evidence and the posterior from both (`bridge`).
4. Fit the mixture to that posterior, and go back to 2, for longer each time.

The result comes from a mixture that none of its own points were used to fit.
"""

import math
from dataclasses import dataclass

import numpy as np

from dawnsift.sampling.bridge import Bridge
from dawnsift.sampling.chains import Chains
from dawnsift.sampling.coordinates import EDGE, Coordinates
from dawnsift.sampling.mixture import Mixture
from dawnsift.sampling.peaks import about_peaks
from dawnsift.sampling.result import Result
from dawnsift.sampling.target import Density, Target
from dawnsift.units import Array

CHAINS = 32
FIRST_SWEEPS, GROWTH = 2, 1.7
PATIENCE = 3.0  # a round may go on to this many times its length, if that will end the run
ERROR_MARGIN = 1.5  # the error of ln Z may be this over the root of the effective samples
AGREED_SIGMAS = 2.0  # between the evidences of two rounds in a row
MOST_CALLS = 500_000


@dataclass(frozen=True)
class Approximation:
    """A distribution on the unit cube that is close to a posterior."""

    coordinates: Coordinates
    mixture: Mixture

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Points [point, dimension] of the unit cube, and ln(prior / this distribution) at each."""
        x = self.mixture.draw(count, rng)
        log_prior = self.coordinates.log_slopes(x).sum(axis=1)
        return self.coordinates.to_unit(x), log_prior - self.mixture.log_density(x)


def _widths_at_peak(density: Density, peaks: Mixture) -> Array:
    """The standard deviations in the unit cube of the peak that is widest in each dimension."""
    slopes = np.exp(density.coordinates.log_slopes(peaks.means))
    return np.max(slopes * np.linalg.norm(peaks.roots, axis=2), axis=0)


def _moved(mixture: Mixture, old: Coordinates, new: Coordinates) -> Mixture:
    """A mixture in other coordinates, to first order about each component's mean."""
    means = new.from_unit(old.to_unit(mixture.means))
    stretch = np.exp(old.log_slopes(mixture.means) - new.log_slopes(means))
    return Mixture(mixture.shares, means, stretch[..., None] * mixture.roots)


def _adapted(density: Density, chains: Chains, mixture: Mixture, bridge: Bridge) -> Mixture:
    """Fit the density's coordinates, and then the mixture, to the posterior that is known so far."""
    old, unit = density.coordinates, density.coordinates.to_unit(bridge.z)
    variance = np.average((unit - bridge.weights @ unit) ** 2, 0, bridge.weights)
    new = density.coordinates = Coordinates.suited_to(np.sqrt(variance) + EDGE, old.probit)
    chains.move_to(new.from_unit(old.to_unit(chains.z)))
    return _moved(mixture, old, new).fitted(
        new.from_unit(unit), bridge.weights, bridge.effective_samples
    )


def _shortfall(bridge: Bridge, effective: int) -> float:
    """How many times as long a run would have to be, to reach both the samples and the error."""
    of_error = bridge.log_z_error**2 * effective / ERROR_MARGIN**2
    return max(effective / max(bridge.effective_samples, 1), of_error)


def _agree(one: Bridge, other: Bridge) -> bool:
    error = math.hypot(one.log_z_error, other.log_z_error)
    return abs(one.log_z - other.log_z) < AGREED_SIGMAS * error


def _round(
    density: Density, chains: Chains, mixture: Mixture, sweeps: int, effective: int | None
) -> Bridge:
    """Run the chains with one mixture. Go on a little, if that will give the `effective` samples."""
    (states, draws), done = chains.run(mixture, sweeps), sweeps
    while True:
        bridge = Bridge.of(states, draws)
        density.doing = (
            f"sampling: ln Z = {bridge.log_z:.2f} ± {bridge.log_z_error:.2f}, with "
            f"{bridge.effective_samples:.0f} effective samples"
        )
        needed = done * _shortfall(bridge, effective) if effective else 0
        if not done < needed < PATIENCE * sweeps or density.exhausted:
            return bridge
        more = math.ceil(needed - done)
        more_states, more_draws = chains.run(mixture, more)
        states, draws, done = states.joined(more_states), draws.joined(more_draws), done + more


def hamiltonian_sample(
    target: Target,
    rng: np.random.Generator,
    effective_samples: int,
    candidates: int | Array = 400,
    most_calls: int = MOST_CALLS,
) -> tuple[Result, Approximation]:
    """Sample a posterior on the unit cube, and find its evidence.

    Parameters
    ----------
    target : Target
    rng : Generator
    effective_samples : int
        How many independent samples are wanted. The error of ln Z is at most 1.5 over its root.
    candidates : int, or array [point, dimension]
        How many draws of the prior the climbs' starts are chosen from. Or else points of the unit
        cube that the posterior is known to be near. Then no other peak is sought, and one round
        may be enough, where otherwise two in a row must agree.
    most_calls : int
        The work at which the sampler stops, whether or not it has converged.

    Returns
    -------
    Result
    Approximation
        The last mixture.
    """
    density, search = Density(target, most_calls), isinstance(candidates, int)
    if isinstance(candidates, int):
        candidates = rng.random((candidates, target.size))
    peaks = about_peaks(density, density.coordinates.from_unit(candidates), rng, search)
    normal = np.zeros(target.size, bool) if target.normal is None else target.normal
    suited = Coordinates.suited_to(_widths_at_peak(density, peaks), normal)
    mixture, density.coordinates = _moved(peaks, density.coordinates, suited), suited
    chains = Chains(density, np.resize(mixture.means, (CHAINS, target.size)), rng)
    for _ in range(FIRST_SWEEPS + search * target.size // 6):
        chains.trajectory(mixture)

    sweeps, last = float(FIRST_SWEEPS), None
    while True:
        may_end = last is not None or not search
        bridge = _round(
            density, chains, mixture, round(sweeps), effective_samples * may_end or None
        )
        done = (
            may_end
            and _shortfall(bridge, effective_samples) <= 1
            and _agree(bridge, last or bridge)
        )
        if done or density.exhausted:
            break
        mixture = _adapted(density, chains, mixture, bridge)
        sweeps, last = sweeps * GROWTH, bridge
    result = Result(
        bridge.log_z,
        bridge.log_z_error,
        density.coordinates.to_unit(bridge.z),
        bridge.weights,
        bridge.log_density - density.log_prior(bridge.z),
        "hamiltonian",
        independent_samples=bridge.effective_samples,
        stopped_after=None if done else density.calls,
    )
    return result, Approximation(density.coordinates, mixture)
