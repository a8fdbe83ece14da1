"""Finding a posterior's peaks, by climbing from many points at once, in probit coordinates."""

import numpy as np
from scipy.special import ndtr

from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.sampling.mixture import Mixture
from dawnsift.sampling.target import Density, Target

CLIMBS = 8  # in each wave; in few dimensions, the first two have half as many
LONGEST_STEP = 1.0  # in any one coordinate
SETTLED = 0.05  # nats: a climb that gains less in a cycle has reached its peak
MOST_CYCLES = 12
NEGLIGIBLE = 12.0  # nats below the highest peak
OFF = -1.0  # a switch's coordinate, at which its component is taken to be absent
MOST_PEAKS = 8
SCAN = np.linspace(-2.6, 2.6, 32)  # the values that each coordinate is tried at
MOST_WAVES = 6  # after the first two
SURE = 3  # times that the highest peak must be reached
REDRAWN = 0.35  # the share of the highest peak's coordinates that a later wave draws afresh


def _cycle(density: Density, z: Array, free: Array) -> tuple[Array, Array]:
    """Some steps of the BFGS method from each point [point, dimension]. Gives the ends and heights.

    Each starts from the prior's curvature, and so forgets that of the slopes below. Only the
    coordinates that are `free` [point, dimension] move.
    """
    z, (count, size) = z.copy(), z.shape
    height, gradient = density.with_gradient(z)
    gradient *= free
    inverse_hessian, stride = np.tile(np.eye(size), (count, 1, 1)), np.ones(count)
    active = np.flatnonzero(np.isfinite(height))
    for _ in range(20 + 4 * size):
        ahead = np.matvec(inverse_hessian[active], gradient[active])
        hopeful = (np.vecdot(ahead, gradient[active]) > SETTLED / 2) & (stride[active] > 1e-9)
        active, ahead = active[hopeful], ahead[hopeful]
        if not active.size or density.exhausted:
            break
        step = (
            ahead * (stride[active] / np.maximum(np.abs(ahead).max(1) / LONGEST_STEP, 1))[:, None]
        )
        new_height, new_gradient = density.with_gradient(z[active] + step)
        new_gradient *= free[active]
        better = new_height > height[active]
        # A step that fails still shows the curvature, unless it fell off a cliff.
        change = gradient[active] - new_gradient
        curvature, promised = np.vecdot(step, change), np.vecdot(step, gradient[active])
        learn = (
            (curvature > 1e-10) & (better | (curvature < 30 * promised)) & np.isfinite(new_height)
        )
        keep = (
            np.eye(size) - step[learn, :, None] * change[learn, None] / curvature[learn, None, None]
        )
        updated = keep @ inverse_hessian[active[learn]] @ keep.mT
        updated += step[learn, :, None] * step[learn, None] / curvature[learn, None, None]
        inverse_hessian[active[learn]] = updated
        inverse_hessian[active[better & ~learn]] *= 2
        factor = np.where(better, 3.0, np.where(learn, 0.7, 0.15))
        stride[active] = np.minimum(stride[active] * factor, 1)
        moved = active[better]
        z[moved] += step[better]
        height[moved], gradient[moved] = new_height[better], new_gradient[better]
    return z, height


def _climb(
    density: Density, z: Array, record: float = -np.inf, held: Array | None = None
) -> tuple[Array, Array]:
    """Climb until each point settles, or is clearly too slow to come near the highest."""
    z, height = z.copy(), density(z)
    active = np.flatnonzero(np.isfinite(height))
    free = np.ones(z.shape, bool) if held is None else ~held
    for _ in range(MOST_CYCLES):
        if not active.size or density.exhausted:
            break
        z[active], reached = _cycle(density, z[active], free[active])
        gain, height[active] = reached - height[active], reached
        behind = height.max(initial=record) - reached - NEGLIGIBLE
        active = active[(gain > 10 * SETTLED) & (gain > behind / 2)]
    return z, height


def can_reach(target: Target, start: Array, log_like: float) -> bool:
    """Whether a climb from `start` [dimension], in the unit cube, ends at ln L >= `log_like`."""
    density = Density(target)
    z = density.coordinates.from_unit(start[None])
    z, height = _climb(density, z, log_like + density.log_prior(z)[0])
    return bool(height - density.log_prior(z) >= log_like)


def _other_basins(density: Density, z: Array, height: float) -> Array:
    """Points that differ from a peak in one coordinate, and lie on a rise of their own."""
    tried = np.tile(z, (len(z), len(SCAN), 1))
    tried[range(len(z)), :, range(len(z))] = SCAN
    heights = density(tried.reshape(-1, len(z))).reshape(len(z), -1)
    beside = np.pad(heights, ((0, 0), (1, 1)), constant_values=-np.inf)
    rise = (
        (heights >= beside[:, 2:]) & (heights >= beside[:, :-2]) & (heights > height - NEGLIGIBLE)
    )
    rise &= np.abs(SCAN - z[:, None]) > 2 * (SCAN[1] - SCAN[0])
    return np.asarray(tried[rise][np.argsort(-heights[rise])[:CLIMBS]])


def laplace_root(density: Density, z: Array) -> Array:
    """The Cholesky factor of the covariance of a normal distribution that fits a peak.

    The peak is at `z` [dimension], and the result is [dimension, dimension]. The curvature is
    measured twice: close to the peak, and then across the width that this gives. It is taken to be
    no less than the prior's.
    """
    steps = 1e-4 * np.eye(len(z))
    for _ in range(2):
        _, gradients = density.with_gradient(z + np.r_[steps, -steps])
        across = (gradients[len(z) :] - gradients[: len(z)]) @ steps.T / 2
        inverse = np.linalg.inv(steps)
        values, directions = np.linalg.eigh(inverse @ (across + across.T) / 2 @ inverse.T)
        scaled = directions / np.sqrt(np.maximum(np.abs(values), 1))
        steps = 0.2 * scaled.T
    return np.linalg.cholesky(scaled @ scaled.T)


def _search(
    density: Density, candidates: Array, heights: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Climb in waves, until the highest peak has been reached several times. Gives every end.

    The first wave starts from the best candidates, and the second from those farthest from the
    first's peak. If the climbs end at different heights, as when two components can swap their
    roles, further waves start from the highest peak with some coordinates changed.
    """
    count = int(np.clip(density.size // 2, CLIMBS // 2, CLIMBS))
    z, reached = _climb(density, candidates[np.argsort(-heights)[:count]])
    distance = np.linalg.norm(ndtr(candidates) - ndtr(z[reached.argmax()]), axis=1)
    starts = candidates[np.argsort(-distance)[:count]]
    for wave in range(1 + MOST_WAVES):
        record = reached.max()
        starts = np.r_[starts, _other_basins(density, z[reached.argmax()], record)]
        more, more_reached = _climb(density, starts, record)
        z, reached = np.r_[z, more], np.r_[reached, more_reached]
        at_top = reached > reached.max() - 1
        settled = wave and at_top.sum() >= SURE and reached.max() < record + 1
        if at_top.all() or settled or density.exhausted:
            break
        fresh = rng.standard_normal((8 * CLIMBS, density.size))
        mixed = np.where(rng.random(fresh.shape) < REDRAWN, fresh, z[reached.argmax()])
        starts = mixed[np.argsort(-density(mixed))[4::4][:CLIMBS]]
    flat, flat_reached = _plateaus(density, z[reached.argmax()], reached.max())
    return np.r_[z, flat], np.r_[reached, flat_reached]


def _plateaus(density: Density, z: Array, height: float) -> tuple[Array, Array]:
    """Climb from a peak with each of the model's components switched off in turn.

    Without a component, its other parameters are free. So much of the posterior can lie on such a
    plateau, although it is lower than the peak, and has no peak of its own.
    """
    held = np.eye(len(z), dtype=bool)[[each for each in density.switches if z[each] > OFF / 2]]
    if not len(held):
        return np.empty((0, len(z))), np.empty(0)
    return _climb(density, np.where(held, OFF, z), height, held)


def about_peaks(
    density: Density, candidates: Array, rng: np.random.Generator, search: bool
) -> Mixture:
    """Find the posterior's peaks, and make a mixture with a component on each one that matters.

    `candidates` [point, dimension] are in the density's coordinates. With `search`, they start a
    search for every peak. Without it, there is one climb from each of them.
    """
    density.doing = "climbing to the posterior's peaks"
    allowed = np.isfinite(heights := density(candidates))
    if not allowed.any():
        raise InputError(
            f"The likelihood rejects all {len(candidates)} points of the prior that were tried. "
            "The priors may lie far from the data, or the noise may be far too low."
        )
    starts, heights = candidates[allowed], heights[allowed]
    z, heights = _search(density, starts, heights, rng) if search else _climb(density, starts)

    means: list[Array] = []
    roots, log_masses = list[Array](), []
    for number in np.argsort(-heights)[: np.sum(heights >= heights.max() - NEGLIGIBLE)]:
        offsets = [
            np.linalg.solve(root, z[number] - mean) for mean, root in zip(means, roots, strict=True)
        ]
        if len(means) < MOST_PEAKS and all(each @ each > density.size for each in offsets):
            means.append(z[number])
            roots.append(laplace_root(density, z[number]))
            log_masses.append(heights[number] + np.log(np.diag(roots[-1])).sum())
    masses = np.exp(log_masses - np.max(log_masses))
    shares = masses / masses.sum() + 1 / len(masses)  # those masses are rough
    return Mixture(shares / 2, np.array(means), np.array(roots))
