"""The default sampler: Hamiltonian Monte Carlo from the posterior's peaks, and a bridge to ln Z.

1. Climb to the peaks, and put a component of a mixture on each (`peaks`).
2. Run chains, and draw from the mixture (`chains`).
3. Estimate the evidence and the posterior from both (`bridge`).
4. Fit the mixture to that posterior, and go back to 2, for longer each time.

The result pools the later rounds. Each point is weighed by a mixture that it was not used to fit.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from dawnsift.core.result import Result, effective_size
from dawnsift.core.units import Array
from dawnsift.sampling.bridge import Bridge
from dawnsift.sampling.chains import Chains, Points
from dawnsift.sampling.coordinates import EDGE, Coordinates
from dawnsift.sampling.mixture import Mixture
from dawnsift.sampling.peaks import about_peaks, laplace_root
from dawnsift.sampling.target import Density, Target

CHAINS, FEW_DIMENSIONS = 32, 10  # in fewer dimensions than that, there are half as many chains
SAMPLES_A_CHAIN = 3  # there are also fewer if so few samples are wanted from each
FIRST_SWEEPS, GROWTH = 2, 1.2  # the length of the first round, and each one's over the last
POINTS_TO_A_SAMPLE = 3.0  # how many of the weighted points are worth an independent one, in a peak
SAMPLES_A_DIMENSION = 3  # that a component needs, to have a say in the choice of coordinates
ERROR_MARGIN = 1.5  # the error of ln Z may be this over the root of the effective samples
STUCK = 8.0  # nats of the posterior over the mixture
MOST_CALLS = 500_000


@dataclass(frozen=True)
class Approximation:
    """A distribution on the unit cube that is close to a posterior."""

    coordinates: Coordinates
    mixture: Mixture

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Draw points of the unit cube, with their importance weights relative to the prior.

        Returns
        -------
        points : array [count, dimension]
        log_weights : array [count]
            ln(prior / this distribution) at each point.
        """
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
    """Fit the density's coordinates, and then the mixture, to the posterior known so far."""
    old, unit, weights = density.coordinates, bridge.unit, bridge.weights
    # Chains that seldom cross between peaks have few effective samples, but know each peak's shape.
    worth = max(bridge.effective_samples, effective_size(weights) / POINTS_TO_A_SAMPLE)
    owned = weights * softmax(mixture.log_parts(old.from_unit(unit)), axis=0)
    widths = np.sqrt(np.average((unit - weights @ unit) ** 2, 0, weights))
    new = Coordinates.suited_to(widths + EDGE, old.probit)
    if (ample := worth * owned.sum(axis=1) > SAMPLES_A_DIMENSION * density.size).any():
        new = new.straightest(unit, owned[ample])
    density.coordinates = new
    chains.move_to(new.from_unit(old.to_unit(chains.z)))
    return _moved(mixture, old, new).fitted(new.from_unit(unit), weights, worth)


def _with_stuck_chain(
    density: Density, chains: Chains, mixture: Mixture, latest: Points, log_z: float
) -> Mixture:
    """Give a component to the place of a chain that has spent a round where the mixture has none.

    No jump can leave such a place, and the trajectories there have the wrong scales.
    """
    excess = latest.log_ratio[latest.is_state[:, 0]].min(axis=0) - log_z
    if excess.max() < STUCK:
        return mixture
    place = chains.z[excess.argmax()]
    return mixture.with_component(place, laplace_root(density, place), 2 / len(chains.z))


def _drift(rounds: list[Points]) -> float:
    """How far apart the earlier and the later half of some rounds put ln Z; zero for one round."""
    half = len(rounds) // 2
    return abs(Bridge.of(rounds[:-half]).log_z - Bridge.of(rounds[-half:]).log_z) if half else 0.0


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
        may be enough.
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
    most = CHAINS // 2 if target.size < FEW_DIMENSIONS else CHAINS
    count = min(most, math.ceil(effective_samples / SAMPLES_A_CHAIN))
    chains = Chains(density, np.resize(mixture.means, (count, target.size)), rng)
    for _ in range(FIRST_SWEEPS + search * target.size // 6):
        if not density.exhausted:
            chains.trajectory(mixture, mixture.roots)
            chains.redraw()

    rounds: list[Points] = []
    while True:
        sweeps = round(FIRST_SWEEPS * GROWTH ** len(rounds))
        rounds.append(chains.run(mixture, sweeps, effective_samples // 2))
        kept = rounds[len(rounds) // 3 :]  # the earliest had the poorest mixtures
        bridge = Bridge.of(kept)
        error = max(bridge.log_z_error, _drift(kept) / 2)
        density.doing = (
            f"sampling: ln Z = {bridge.log_z:.2f} ± {error:.2f}, with "
            f"{bridge.effective_samples:.0f} effective samples"
        )
        done = (
            (len(rounds) > 1 or not search)
            and bridge.effective_samples >= effective_samples
            and error <= ERROR_MARGIN / math.sqrt(effective_samples)
        )
        if done or density.exhausted:
            break
        # A mixture that was fitted to where the chains are now would help each out of any rare place
        # that it had found, and the evidence would come out low. So the latest round is left out.
        if earlier := rounds[len(rounds) // 4 : -1]:
            mixture = _adapted(density, chains, mixture, Bridge.of(earlier))
            latest = Bridge.of(rounds[-1:])
            mixture = mixture.pooled(density.coordinates.from_unit(latest.unit), latest.weights)
            mixture = _with_stuck_chain(density, chains, mixture, rounds[-1], bridge.log_z)
    result = Result(
        bridge.log_z,
        error,
        bridge.unit,
        bridge.weights,
        bridge.log_like,
        "hamiltonian",
        independent_samples=bridge.effective_samples,
        stopped_after=None if done else density.calls,
    )
    return result, Approximation(density.coordinates, mixture)
