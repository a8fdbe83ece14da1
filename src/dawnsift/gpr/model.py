"""A model bound to data: from points in its prior to covariances."""

import copy
from collections.abc import Collection, Iterator
from typing import NamedTuple, Self

import numpy as np

from dawnsift.core.units import Array
from dawnsift.gpr import specification
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.kernels import Values, kernel_class
from dawnsift.gpr.kernels.base import INCOHERENT_SHARE
from dawnsift.gpr.kernels.instrument import NoiseScale
from dawnsift.gpr.solvers.base import Covariances
from dawnsift.gpr.solvers.process import GroupProcess, processes
from dawnsift.gpr.vae.decoder import Decoder
from dawnsift.settings.gpr import Components


class Derivative(NamedTuple):
    """One term of the derivative of `Covariances` by a parameter's unit-cube coordinate."""

    number: int  # of the parameter
    part: str  # the field of `Covariances` that this term belongs to
    shape: Array  # it broadcasts to that field
    factor: Array  # [point], on the shape


class Model:
    """A sum of kernels with their priors, on one set of data.

    A point is a value for each free parameter, in the order and the coordinates that `names` lists.
    Methods take many at once, as [point, parameter]. Covariances are in units of `data.scale_k`
    squared, which is the variance of the cube's real part.

    Parameters
    ----------
    components : dict
        The model as the config writes it.
    data : GroupedData
        The visibilities to fit.
    decoder : Decoder, optional
        The trained VAE, for a `vae` kernel.

    Attributes
    ----------
    names : list of str
        The free parameters, each as `component.parameter`. One with a logarithmic prior is
        `component.log10_parameter`, and a point holds its log10.
    free : list of Constraint
        The same parameters, with their priors.
    kernels : dict of Kernel
        The kernel of each component, by the component's name.
    sky : list of str
        The names of all the components except the thermal noise.
    """

    def __init__(self, components: Components, data: GroupedData, decoder: Decoder | None = None):
        self.components, self.data, self._decoder = components, data, decoder
        every = specification.constraints(components, np.log10(data.mean_noise), data.noise_error)
        # With one night there is nothing for a component to be incoherent between.
        if data.night_count == 1:
            every = [each for each in every if each.parameter != INCOHERENT_SHARE]
        self.free = [each for each in every if each.prior.kind != "fixed"]
        self._fixed = [each for each in every if each.prior.kind == "fixed"]
        self.names = [
            f"{name}.{'log10_' * prior.logarithmic}{key}" for name, key, _, prior in self.free
        ]
        self.kernels = {
            name: kernel_class(component["kernel"])(data.axes, component | {"decoder": decoder})
            for name, component in sorted(components.items())
        }
        self._noise = [name for name, each in self.kernels.items() if isinstance(each, NoiseScale)]
        self.sky = [name for name in self.kernels if name not in self._noise]

    def with_data(self, visibilities: Array) -> Self:
        """Return the same model and priors on other visibilities of the same cells, in K.

        They are [night, channel, cell], or [channel, cell] to give every night the same values.
        """
        other = copy.copy(self)
        other.data = self.data.with_data(visibilities)
        return other

    def with_components(self, components: Components) -> Self:
        """Return a model with other components, on the same data."""
        return type(self)(components, self.data, self._decoder)

    def to_unit(self, points: Array) -> Array:
        """Map points [point, parameter] to the unit cube, on which the prior is uniform."""
        columns = [each.prior.to_unit(x) for each, x in zip(self.free, points.T, strict=True)]
        return np.stack(columns, axis=1)

    def from_unit(self, unit: Array) -> Array:
        """Map points [point, parameter] from the unit cube to the coordinates in `names`."""
        columns = [each.prior.from_unit(u) for each, u in zip(self.free, unit.T, strict=True)]
        return np.stack(columns, axis=1)

    def _values(self, points: Array) -> dict[str, dict[str, Array | float]]:
        values: dict[str, dict[str, Array | float]] = {name: {} for name in self.kernels}
        for name, key, _, prior in self._fixed:
            values[name][key] = prior.a
        for (name, key, _, prior), column in zip(self.free, points.T[..., None, None], strict=True):
            values[name][key] = prior.value(column)
        return values

    def _shares(self, name: str, values: Values) -> dict[str, Array | float]:
        """The fields of `Covariances` that a component adds to, and its factor in each."""
        if name in self._noise:
            return {"noise_scale": 1.0}
        if (share := values.get(INCOHERENT_SHARE.name)) is None:
            return {"coherent": 1.0}
        return {"coherent": 1 - share, "incoherent": share}

    def _nothing(self, count: int) -> dict[str, Array]:
        """The fields of `Covariances` before any component is added."""
        shape = count, len(self.data.axes.lag_mhz), len(self.data.axes.baseline)
        return vars(
            Covariances(
                np.zeros(shape), np.zeros(shape), np.full(count, 0.0 if self._noise else 1.0)
            )
        )

    def covariances(self, points: Array, only: Collection[str] | None = None) -> Covariances:
        """Sum the components' covariances at each of some points.

        Parameters
        ----------
        points : array [point, parameter]
        only : collection of str, optional
            The names of the components to sum. By default, all are summed.

        Returns
        -------
        Covariances
            The parts that are coherent and incoherent between nights, each [point, lag, bin], and
            the factor [point] on the thermal noise.
        """
        values, totals = self._values(points), self._nothing(len(points))
        for name in self.kernels if only is None else only:
            covariance = self.kernels[name](values[name])
            for part, share in self._shares(name, values[name]).items():
                totals[part] += share * covariance
        return Covariances(**totals)

    def with_derivatives(self, points: Array) -> tuple[Covariances, list[Derivative]]:
        """Compute the `covariances` at points [point, parameter], and their derivatives.

        The derivatives are by the unit-cube coordinates of the free parameters. A parameter may
        have several terms in the list, which add.
        """
        values, totals, terms = (
            self._values(points),
            self._nothing(len(points)),
            [],
        )
        for name, kernel in self.kernels.items():
            own = {each.key: n for n, each in enumerate(self.free) if each.component == name}
            slopes = {key: self.free[n].prior.value_slope(points[:, n]) for key, n in own.items()}
            keys = [key for key in own if key != INCOHERENT_SHARE.name]
            covariance, found = kernel.derivatives(values[name], keys)
            for part, share in self._shares(name, values[name]).items():
                totals[part] += share * covariance
                terms += [
                    Derivative(own[k], part, found[k], slopes[k] * np.ravel(share)) for k in keys
                ]
                if (key := INCOHERENT_SHARE.name) in own:
                    sign = 1 if part == "incoherent" else -1
                    terms.append(Derivative(own[key], part, covariance, sign * slopes[key]))
        return Covariances(**totals), terms

    def processes(self, point: Array) -> Iterator[GroupProcess]:
        """Yield the Gaussian process of each group of cells, at one point [parameter]."""
        return processes(self.data, self.covariances(point[None]))
