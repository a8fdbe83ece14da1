"""What every kernel has: a name, parameters with their constraints, and a formula."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError, suggestion
from dawnsift.gpr.axes import Axes
from dawnsift.sampling.priors import Prior

# Parameter values by name. Each is a number, or an array [point, 1, 1] for many points at once.
type Values = Mapping[str, Array | float]

# A covariance, and its derivative by each of some parameters. All broadcast to [point, lag, bin].
type Derivatives = tuple[Array, dict[str, Array]]

STEP = 1e-6  # of a numerical derivative, relative to the parameter's value
KERNELS: dict[str, type["Kernel"]] = {}


@dataclass(frozen=True)
class Parameter:
    """One parameter of a kernel. Its name ends in its unit, if it has one."""

    name: str
    optional: bool = False
    needs: str | None = None  # another parameter, without which this one has no meaning
    positive: bool = False
    not_negative: bool = False
    at_most: float = math.inf
    ends_at_zero: bool = False  # a prior that starts at zero does not cut the posterior short

    def check(self, prior: Prior, where: str) -> None:
        """Refuse a prior that reaches values at which the kernel is not a covariance."""
        if self.positive and not prior.lowest > 0:
            raise InputError(f"{where} must be positive throughout its prior.")
        if self.not_negative and prior.lowest < 0:
            raise InputError(f"{where} must not be negative anywhere in its prior.")
        if prior.highest > self.at_most:
            raise InputError(f"{where} must not be over {self.at_most:g} anywhere in its prior.")


VARIANCE = Parameter("variance", positive=True)
# Any component may have this beside its kernel's own: the part of it that is new on every night.
INCOHERENT_SHARE = Parameter("incoherent_share", not_negative=True, at_most=1)


class Kernel:
    """The covariance of one component of the data along frequency, in each baseline bin.

    To add a kernel, derive a class from this one. Give it a `name` and `parameters`, and write its
    formula in `__call__`. The config can then use that name.

    A covariance depends on two channels only through their separation, which is called the lag.
    It is in units of the variance of the cube's real part.

    Parameters
    ----------
    axes : Axes
        The lags in MHz and the baseline lengths in wavelengths.
    options : mapping
        The component as the config has it. Those of its settings that are not fitted, such as a
        table, are named in the class's `options`.

    Attributes
    ----------
    name : str
        What the config calls this kernel.
    parameters : tuple of Parameter
        The values that can be fixed or fitted.
    lag_mhz : array [lag, 1]
        The lags, shaped to broadcast against arrays [bin], such as `axes.baseline`.

    Examples
    --------
    >>> class Triangle(Kernel):
    ...     name = "triangle"
    ...     parameters = (VARIANCE, Parameter("width_mhz", positive=True))
    ...
    ...     def __call__(self, values):
    ...         return values["variance"] * (1 - self.lag_mhz / values["width_mhz"]).clip(0)
    """

    name: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]
    options: ClassVar[tuple[str, ...]] = ()
    # Sets of optional parameters, of which a component must give exactly one.
    alternatives: ClassVar[tuple[frozenset[str], ...]] = (frozenset(),)

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            KERNELS[cls.name] = cls

    def __init__(self, axes: Axes, options: Mapping[str, Any]) -> None:
        self.axes = axes
        self.lag_mhz: Array = axes.lag_mhz[:, None]  # [lag, 1], to broadcast against the bins

    def __call__(self, values: Values) -> Array:
        """Evaluate the covariance at one or more points in parameter space.

        Parameters
        ----------
        values : mapping
            Each parameter's value by name: a number, or an array [point, 1, 1].

        Returns
        -------
        array
            The covariance [point, lag, bin], or any array that broadcasts to that shape.
        """
        raise NotImplementedError

    def exact_derivatives(self, values: Values) -> Derivatives:
        """The covariance, and those of its derivatives that the kernel has a formula for.

        A kernel need not have any. But numerical ones are slower, and are too rough for a
        component that is a million times as bright as the noise.
        """
        return self(values), {}

    def derivatives(self, values: Values, keys: Collection[str]) -> Derivatives:
        """The covariance, and its derivative by each of the parameters named in `keys`.

        All broadcast to [point, lag, bin]. Those with no formula are central differences.
        """
        covariance, found = self.exact_derivatives(values)
        for key in set(keys) - set(found):
            step = STEP * np.where(values[key] == 0, 1, np.abs(values[key]))
            high, low = (self({**values, key: values[key] + sign * step}) for sign in (1, -1))
            found[key] = (high - low) / (2 * step)
        return covariance, found

    @classmethod
    def priors(cls, component: Mapping[str, Any]) -> dict[str, tuple[Parameter, Any]]:
        """Map each value that `__call__` takes to its `Parameter` and its prior in the config."""
        known = {each.name: each for each in cls.parameters}
        return {key: (known[key], component[key]) for key in sorted(component) if key in known}

    @classmethod
    def check(cls, component: Mapping[str, Any], where: str) -> None:
        """Refuse a component of the config that has an unknown setting, or lacks a required one."""
        given, known = set(component), {*cls.options, *(each.name for each in cls.parameters)}
        for key in sorted(given - known):
            hint = suggestion(key, known)
            raise InputError(f"{where}.{key} is not a parameter of {cls.name}. {hint}")
        required = {*cls.options, *(each.name for each in cls.parameters if not each.optional)}
        forms = [required | each for each in cls.alternatives]
        if given & set().union(*forms) not in forms:
            choices = ", or else ".join(" and ".join(sorted(form)) for form in forms)
            raise InputError(f"{where} needs {choices}. Set an unwanted parameter to null.")
        for each in cls.parameters:
            if each.name in given and each.needs not in (None, *given):
                raise InputError(f"{where}.{each.name} needs {each.needs}.")

    def reaches_its_limit(self, parameter: Parameter, lowest: float) -> bool:
        """Whether values below `lowest` would give no covariance that differs from this one's.

        A posterior may gather at such an end of its prior without being cut short. For example, a
        variance at its floor only says that the data do not need the component.
        """
        return parameter in (VARIANCE, INCOHERENT_SHARE) or (parameter.ends_at_zero and lowest == 0)


def decay(exponent: Array) -> Array:
    """Compute exp(-exponent), with a floor that avoids the slow subnormal numbers."""
    return np.asarray(np.exp(-np.minimum(exponent, 200.0)))


def gaussian(x: Array) -> Array:
    """Compute the Gaussian exp(-x^2 / 2), whose peak is one."""
    return decay(0.5 * x * x)
