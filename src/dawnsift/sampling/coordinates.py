"""Coordinates for the unit cube that have no edges for a path to run into."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, log_expit, ndtr, ndtri

from dawnsift.core.units import Array

EDGE = 1e-12  # points nearer than this to a face of the cube are left out
PRIOR_WIDTH = 12**-0.5


def _softplus(x: Array) -> Array:
    return np.logaddexp(0, x)


@dataclass(frozen=True)
class Coordinates:
    """A smooth map from all the real numbers onto (0, 1), for each dimension.

    In the probit, u = Phi(x), the prior is a standard normal. But the probit bends a straight
    ridge that nears a face of the cube. So a dimension can instead have u = x, with each face
    rounded off over a distance s: u = s ln((1 + exp(x / s)) / (1 + exp((x - 1) / s))).
    """

    probit: Array  # [dimension]: whether it has the probit
    softness: Array  # [dimension]: s, for the others

    @classmethod
    def of_probit(cls, size: int) -> Self:
        """Coordinates that use the probit in all of `size` dimensions."""
        return cls(np.ones(size, bool), np.ones(size))

    @classmethod
    def suited_to(cls, widths: Array, probit: Array) -> Self:
        """Coordinates for a posterior whose standard deviations in the unit cube are `widths`.

        `widths` and the mask `probit` are [dimension]. A flat posterior is made nearly normal.
        """
        widths = np.minimum(widths, PRIOR_WIDTH)
        return cls(probit, widths * (0.25 + 0.75 * (widths / PRIOR_WIDTH) ** 2))

    def straightest(self, unit: Array, owned: Array) -> Self:
        """These coordinates, with the probit wherever it makes some clusters of points more normal.

        The points are `unit` [point, dimension], and `owned` [cluster, point] are their weights in
        each cluster. Near a face the probit acts as a logarithm, which straightens a power law.
        """
        size, mass = unit.shape[1], owned.sum(axis=1)
        kinds = [type(self)(np.full(size, each), self.softness) for each in (False, True)]
        both = [kind.from_unit(unit) for kind in kinds]
        log_slopes = owned.sum(axis=0) @ np.hstack(list(map(Coordinates.log_slopes, kinds, both)))
        spreads = np.array([np.cov(np.hstack(both).T, aweights=each, ddof=0) for each in owned])

        def entropy(probit: Array) -> float:
            chosen = np.arange(size) + size * probit
            volumes = np.linalg.slogdet(spreads[:, chosen[:, None], chosen])[1]
            return float(mass @ volumes / 2 + log_slopes[chosen].sum())

        probit = self.probit
        for changed in np.eye(size, dtype=bool):
            probit = min(probit, probit ^ changed, key=entropy)
        return type(self)(probit, self.softness)

    def to_unit(self, x: Array) -> Array:
        """Map points `x` [..., dimension] in these coordinates into the unit cube."""
        s, lower = self.softness, np.minimum(x, 1 - x)  # by symmetry, which keeps the precision
        near = s * (_softplus(lower / s) - _softplus((lower - 1) / s))
        return np.where(self.probit, ndtr(x), np.where(x < 0.5, near, 1 - near))

    def from_unit(self, unit: Array) -> Array:
        """Map points [..., dimension] of the unit cube into these coordinates."""
        s, unit = self.softness, unit.clip(2 * EDGE, 1 - 2 * EDGE)
        straight = unit + s * (np.log(-np.expm1(-unit / s)) - np.log(-np.expm1((unit - 1) / s)))
        return np.where(self.probit, ndtri(unit), straight)

    def log_slopes(self, x: Array) -> Array:
        """The logarithm of du/dx for each coordinate of the points `x` [..., dimension].

        Its sum over the dimensions is the logarithm of the prior's density.
        """
        s = self.softness
        straight = log_expit(x / s) + log_expit((1 - x) / s) + np.log(-np.expm1(-1 / s))
        return np.where(self.probit, -(x * x + np.log(2 * np.pi)) / 2, straight)

    def prior_gradient(self, x: Array) -> Array:
        """The gradient [..., dimension] of the log prior: the derivatives of `log_slopes`."""
        s = self.softness
        return np.where(self.probit, -x, (expit(-x / s) - expit((x - 1) / s)) / s)
