"""The marginal likelihood of a model, as a sampler calls it."""

import numpy as np

from dawnsift.core.spans import spans
from dawnsift.core.units import Array
from dawnsift.gpr.kernels import VARIANCE
from dawnsift.gpr.model import Model
from dawnsift.gpr.solvers import Solver, fastest_solver
from dawnsift.sampling.target import Target

POINTS_PER_BATCH = 32  # keeps the kernels' temporary arrays in the processor's cache


class Likelihood:
    """The log marginal likelihood of a model, ln p(data | parameters).

    Call it with points [point, parameter] to get ln L [point], which is -inf where a covariance is
    not positive definite.

    The solvers take the cells as independent. A taper on the field makes several cells worth one,
    so ln L is divided by that number, which follows from the taper's shape alone.

    Parameters
    ----------
    model : Model
    centred : bool
        Whether the mean over frequency is projected out of both the data and the covariance.
    solver : class, optional
        The linear algebra to use. By default it is the fastest for the data.
    """

    def __init__(self, model: Model, centred: bool = True, solver: type[Solver] | None = None):
        self._model = model
        self._solver = (solver or fastest_solver(model.data))(model.data, centred)
        self._cell_weight = 1 / model.data.noise_correlation
        self.calls = self.rejected = 0

    def _counted(self, values: Array) -> Array:
        failed = ~np.isfinite(values)
        self.calls += len(values)
        self.rejected += int(failed.sum())
        return np.where(failed, -np.inf, self._cell_weight * values)

    def __call__(self, points: Array) -> Array:
        values = np.empty(len(points))
        for batch in spans(len(points), POINTS_PER_BATCH):
            values[batch] = self._solver.log_likelihoods(self._model.covariances(points[batch]))
        return self._counted(values)

    def on_unit_cube(self, unit: Array) -> Array:
        """ln L [point] at points [point, parameter] of the prior's unit cube."""
        return self(self._model.from_unit(unit))

    def with_gradient(self, unit: Array) -> tuple[Array, Array]:
        """ln L and its exact gradient, at points of the prior's unit cube.

        Parameters
        ----------
        unit : array [point, parameter]
            Coordinates between 0 and 1.

        Returns
        -------
        values : array [point]
            ln L, or -inf where a covariance is not positive definite.
        gradient : array [point, parameter]
            Its derivatives by those coordinates.
        """
        points, values, gradient = self._model.from_unit(unit), np.empty(len(unit)), 0 * unit
        for batch in spans(len(points), POINTS_PER_BATCH):
            covariances, derivatives = self._model.with_derivatives(points[batch])
            values[batch], by_covariance = self._solver.gradients(covariances)
            for number, part, shape, factor in derivatives:
                own = getattr(by_covariance, part)
                shape = np.broadcast_to(shape, own.shape).reshape(len(own), -1)
                gradient[batch, number] += factor * np.vecdot(own.reshape(len(own), -1), shape)
        return self._counted(values), self._cell_weight * gradient

    @property
    def target(self) -> Target:
        """The likelihood on the unit cube and its gradient, in the form that a sampler takes."""
        normal = np.array([each.prior.normal for each in self._model.free])
        switches = tuple(n for n, each in enumerate(self._model.free) if each.key == VARIANCE.name)
        return Target(self.on_unit_cube, len(normal), self.with_gradient, normal, switches)
