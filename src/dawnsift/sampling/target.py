"""What a sampler is given: a likelihood on the unit cube, on which the prior is uniform."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dawnsift.core.progress import Progress
from dawnsift.core.units import Array
from dawnsift.sampling.coordinates import EDGE, PRIOR_WIDTH, Coordinates

# The log-likelihoods of points [point, dimension] of the unit cube; -inf rejects a point.
type LogLikelihood = Callable[[Array], Array]
# The same, and their gradients [point, dimension].
type WithGradient = Callable[[Array], tuple[Array, Array]]

GRADIENT_CALLS = 4  # what a gradient counts for, in calls of the likelihood
STEP = 1e-5  # of a numerical gradient, in the prior's own widths


@dataclass(frozen=True)
class Target:
    """What a sampler is given: a log-likelihood on the unit cube, where the prior is uniform.

    Attributes
    ----------
    log_likelihood : callable
        Given points [point, dimension], it returns ln L [point]. A value of -inf rejects a point.
    with_gradient : callable or None
        It returns both ln L and its gradient [point, dimension]. Without it, gradients are taken by
        finite differences.
    """

    log_likelihood: LogLikelihood
    size: int  # the number of dimensions
    with_gradient: WithGradient | None = None
    normal: Array | None = None  # [dimension]: whether its parameter has a normal prior
    switches: tuple[int, ...] = ()  # dimensions whose low values switch others off, as variances do


class Density:
    """The log of the likelihood times the prior, in `coordinates` that a sampler may change.

    It also counts the work that is done, and now and then says what that is `doing`.
    """

    def __init__(self, target: Target, most_calls: float = np.inf) -> None:
        self.size, self._target, self._most_calls = target.size, target, most_calls
        self.switches = target.switches
        self.coordinates = Coordinates.of_probit(target.size)
        self.calls, self.doing, self._progress = 0, "starting", Progress()

    @property
    def exhausted(self) -> bool:
        """Whether the allowed number of calls of the likelihood has been used up."""
        return self.calls >= self._most_calls

    def _inside(self, x: Array, calls_each: int) -> tuple[Array, Array]:
        """Which points are clear of the cube's faces, and those points in the cube."""
        unit = self.coordinates.to_unit(x)
        inside = np.all((unit > EDGE) & (unit < 1 - EDGE), axis=1)
        self.calls += calls_each * len(x)
        self._progress.say(f"{self.doing}, after {self.calls:,} calls of the likelihood")
        return inside, unit[inside]

    def log_prior(self, x: Array) -> Array:
        """The logarithm [...] of the prior's density at points `x` [..., dimension]."""
        return np.asarray(self.coordinates.log_slopes(x).sum(axis=-1))

    def __call__(self, x: Array) -> Array:
        values, (inside, unit) = np.full(len(x), -np.inf), self._inside(x, 1)
        if inside.any():
            values[inside] = self._target.log_likelihood(unit) + self.log_prior(x[inside])
        return values

    def _by_differences(self, x: Array) -> tuple[Array, Array]:
        steps = STEP * np.where(self.coordinates.probit, 1, PRIOR_WIDTH)
        shifted = x[:, None] + steps * np.eye(self.size + 1, self.size, -1)
        values = self(shifted.reshape(-1, self.size)).reshape(len(x), -1)
        with np.errstate(invalid="ignore"):
            return values[:, 0], (values[:, 1:] - values[:, :1]) / steps

    def _exactly(self, x: Array, with_gradient: WithGradient) -> tuple[Array, Array]:
        values, gradient = np.full(len(x), -np.inf), np.zeros_like(x)
        inside, unit = self._inside(x, GRADIENT_CALLS)
        if inside.any():
            (log_like, by_unit), log_slopes = (
                with_gradient(unit),
                self.coordinates.log_slopes(x[inside]),
            )
            values[inside] = log_like + log_slopes.sum(axis=1)
            gradient[inside] = by_unit * np.exp(log_slopes) + self.coordinates.prior_gradient(
                x[inside]
            )
        return values, gradient

    def with_gradient(self, x: Array) -> tuple[Array, Array]:
        """The log density [point] and its gradient [point, dimension] at `x` [point, dimension].

        A rejected point has a gradient of zero.
        """
        exact = self._target.with_gradient
        values, gradient = self._exactly(x, exact) if exact else self._by_differences(x)
        sound = np.isfinite(values)[:, None] & np.isfinite(gradient)
        return values, np.where(sound, gradient, 0)
