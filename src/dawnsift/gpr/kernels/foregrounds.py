"""Kernels for foregrounds. Below, d is the lag in MHz, and u a bin's baseline in wavelengths."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy.special import j0

from dawnsift.core.units import Array
from dawnsift.gpr.axes import Axes
from dawnsift.gpr.kernels.base import (
    STEP,
    VARIANCE,
    Derivatives,
    Kernel,
    Parameter,
    Values,
    decay,
    gaussian,
)

LENGTH = Parameter("length_mhz", optional=True, positive=True)
WHITE_BELOW = 0.2  # of a channel's width: a shorter length leaves neighbouring channels independent


class BaselineDependent(Kernel):
    """A correlation along frequency, times a variance that may depend on baseline length.

    With `variance_index` a, the variance goes as u^a, and `variance` is its mean over the bins,
    weighted by u. `variance_bend` b multiplies that power law by exp(b ln^2(u / u_1)), where u_1
    is the bins' geometric mean. With `noise_index` c, it also goes as the bin's noise variance to
    the power c, as whatever averages down with the number of baselines does.
    """

    parameters: ClassVar[tuple[Parameter, ...]] = (
        VARIANCE,
        Parameter("variance_index", optional=True),
        Parameter("variance_bend", optional=True, needs="variance_index"),
        Parameter("noise_index", optional=True),
    )

    def correlation(self, values: Values) -> Array:
        """The covariance [point, lag, bin] for a variance of one."""
        raise NotImplementedError

    def correlation_derivatives(self, values: Values) -> Derivatives:
        """The `correlation`, and those of its derivatives that the kernel has a formula for."""
        return self.correlation(values), {}

    @cached_property
    def _logarithms(self) -> dict[str, Array]:
        """What each index multiplies, for each bin, in the logarithm of the variance."""
        x, noise = (
            np.log(each) - np.log(each).mean() for each in (self.axes.baseline, self.axes.noise)
        )
        return {"variance_index": x, "variance_bend": x * x, "noise_index": noise}

    def _growth(self, values: Values) -> Array | float:
        """Each bin's variance over `variance`."""
        terms = [values[key] * x for key, x in self._logarithms.items() if key in values]
        if not terms:
            return 1.0
        growth, baseline = np.exp(sum(terms)), self.axes.baseline
        return growth * baseline.sum() / np.sum(growth * baseline, axis=-1, keepdims=True)

    def __call__(self, values: Values) -> Array:
        return np.asarray(values["variance"] * self._growth(values) * self.correlation(values))

    def exact_derivatives(self, values: Values) -> Derivatives:
        correlation, of_correlation = self.correlation_derivatives(values)
        growth = self._growth(values)
        variance = values["variance"] * growth
        covariance = variance * correlation
        found = {key: variance * each for key, each in of_correlation.items()}
        found["variance"] = growth * correlation
        share = growth * self.axes.baseline / self.axes.baseline.sum()
        for key, x in self._logarithms.items():
            if key in values:
                found[key] = covariance * (x - np.sum(share * x, axis=-1, keepdims=True))
        return covariance, found


class Stationary(BaselineDependent):
    """A correlation that falls off with x = d / l, the lag over a coherence length.

    A derived class gives that function as `profile`. The length l is set in one of three ways:

    - It is `length_mhz` in every baseline bin.
    - With `length_index` a too, it is l / (1 + 1e-3 a l (u - u_0)), as in ps_eor. Here u is the
      baseline in wavelengths, and u_0 is `Axes.shortest`.
    - It follows the wedge: 1 / l = `wedge_buffer_us` + sin(`wedge_angle_rad`) u / frequency.
    """

    parameters = (
        *BaselineDependent.parameters,
        LENGTH,
        Parameter("length_index", optional=True, needs="length_mhz", ends_at_zero=True),
        Parameter("wedge_angle_rad", optional=True, ends_at_zero=True),
        Parameter("wedge_buffer_us", optional=True, ends_at_zero=True),
    )
    alternatives = frozenset({"length_mhz"}), frozenset({"wedge_angle_rad", "wedge_buffer_us"})

    def profile(self, x: Array, values: Values) -> Array:
        """The correlation at x = d / l."""
        raise NotImplementedError

    def slope(self, x: Array, profile: Array, values: Values) -> Array:
        """The derivative of `profile` by x, given its value there. The default is numerical."""
        return (self.profile(x * (1 + STEP), values) - profile) / (STEP * np.where(x > 0, x, 1))

    def _inverse_length(self, values: Values) -> tuple[Array, dict[str, Array | float]]:
        """1 / l in microseconds for each bin, and its derivatives."""
        axes = self.axes
        if "length_mhz" not in values:
            angle = values["wedge_angle_rad"]
            slopes = {"wedge_angle_rad": np.cos(angle) * axes.horizon_us, "wedge_buffer_us": 1.0}
            return values["wedge_buffer_us"] + np.sin(angle) * axes.horizon_us, slopes
        inverse = np.asarray(1 / values["length_mhz"])
        if "length_index" not in values:
            return inverse, {"length_mhz": -(inverse**2)}
        beyond_shortest = 1e-3 * (axes.baseline - axes.shortest)
        slopes = {"length_mhz": -(inverse**2), "length_index": beyond_shortest}
        return inverse + values["length_index"] * beyond_shortest, slopes

    def correlation(self, values: Values) -> Array:
        return self.profile(np.abs(self._inverse_length(values)[0]) * self.lag_mhz, values)

    def correlation_derivatives(self, values: Values) -> Derivatives:
        inverse, slopes = self._inverse_length(values)
        x = np.abs(inverse) * self.lag_mhz
        profile = self.profile(x, values)
        by_inverse = self.slope(x, profile, values) * self.lag_mhz
        return profile, {
            key: by_inverse * (np.sign(inverse) * each) for key, each in slopes.items()
        }

    def reaches_its_limit(self, parameter: Parameter, lowest: float) -> bool:
        white = parameter == LENGTH and lowest <= WHITE_BELOW * self.axes.channel_mhz
        return white or super().reaches_its_limit(parameter, lowest)


class Rbf(Stationary):
    """The radial basis function kernel, exp(-x^2 / 2). Its power is a Gaussian in delay."""

    name = "rbf"

    def profile(self, x: Array, values: Values) -> Array:
        return gaussian(x)

    def slope(self, x: Array, profile: Array, values: Values) -> Array:
        return -x * profile


class Matern52(Stationary):
    """The Matern 5/2 kernel, (1 + s + s^2 / 3) exp(-s), with s = sqrt(5) x.

    Its power falls off as delay^-6.
    """

    name = "matern52"

    def profile(self, x: Array, values: Values) -> Array:
        s = np.sqrt(5) * x
        return np.asarray((1 + s * (1 + s / 3)) * decay(s))

    def slope(self, x: Array, profile: Array, values: Values) -> Array:
        s = np.sqrt(5) * x
        return -np.sqrt(5) * s * (1 + s) / (3 + s * (3 + s)) * profile


class Matern32(Stationary):
    """The Matern 3/2 kernel, (1 + s) exp(-s), with s = sqrt(3) x.

    Its power falls off as delay^-4.
    """

    name = "matern32"

    def profile(self, x: Array, values: Values) -> Array:
        s = np.sqrt(3) * x
        return np.asarray((1 + s) * decay(s))

    def slope(self, x: Array, profile: Array, values: Values) -> Array:
        return -3 * x / (1 + np.sqrt(3) * x) * profile


class Exponential(Stationary):
    """The exponential kernel, exp(-x).

    Its power falls off as delay^-2, much as that of a 21-cm signal does.
    """

    name = "exponential"

    def profile(self, x: Array, values: Values) -> Array:
        return decay(x)

    def slope(self, x: Array, profile: Array, values: Values) -> Array:
        return -profile


class Rational(Stationary):
    """The rational quadratic kernel, (1 + s x^2 / 2)^(-1 / s), where s is `spread`.

    It is a continuous mixture of RBF kernels, whose 1 / l^2 has the relative variance s. The power
    has an exponential tail in delay, and a spread of zero gives `rbf`.
    """

    name = "rational"
    parameters = (
        *Stationary.parameters,
        Parameter("spread", not_negative=True, ends_at_zero=True),
    )

    def profile(self, x: Array, values: Values) -> Array:
        spread = np.maximum(values["spread"], 1e-12)
        return decay(np.log1p(spread / 2 * x * x) / spread)

    def slope(self, x: Array, profile: Array, values: Values) -> Array:
        return -x / (1 + values["spread"] / 2 * x * x) * profile

    def correlation_derivatives(self, values: Values) -> Derivatives:
        profile, found = super().correlation_derivatives(values)
        if np.ndim(values["spread"]):  # a fixed spread needs no derivative
            half_square = (self._inverse_length(values)[0] * self.lag_mhz) ** 2 / 2
            y = np.maximum(values["spread"] * half_square, 1e-6)
            found["spread"] = profile * half_square**2 * (np.log1p(y) - y / (1 + y)) / y**2
        return profile, found


class Horizon(BaselineDependent):
    """A kernel for the sidelobes of sources all over the sky.

    The correlation is J0(2 pi d u / frequency) exp(-2 pi^2 C^2 d^2). The sources' delays reach out
    to the horizon's, where they gather. That is the spectrum of a ring, blurred by a Gaussian whose
    width C is `wedge_buffer_us`.
    """

    name = "horizon"
    parameters = (*BaselineDependent.parameters, Parameter("wedge_buffer_us", ends_at_zero=True))

    def __init__(self, axes: Axes, options: Mapping[str, Any]) -> None:
        super().__init__(axes, options)
        self._ring = j0(2 * np.pi * self.lag_mhz * axes.horizon_us)

    def correlation(self, values: Values) -> Array:
        return self._ring * gaussian(2 * np.pi * self.lag_mhz * values["wedge_buffer_us"])

    def correlation_derivatives(self, values: Values) -> Derivatives:
        correlation, turns = self.correlation(values), 2 * np.pi * self.lag_mhz
        return correlation, {
            "wedge_buffer_us": -(turns**2) * values["wedge_buffer_us"] * correlation
        }
