"""Kernels for what the instrument adds to the sky. Below, d is the lag in MHz."""

import numpy as np

from dawnsift.core.units import Array
from dawnsift.gpr.kernels.base import Derivatives, Kernel, Parameter, Values, decay, gaussian
from dawnsift.gpr.kernels.foregrounds import BaselineDependent


class Reflection(BaselineDependent):
    """A kernel for power about the delays +tau and -tau: exp(-d^2 / 2 l^2) cos(2 pi tau d).

    A reflection in a cable, or coupling between antennas, copies the smooth foregrounds to the
    delay tau, which is `delay_us`. The copy is coherent over l, which is `length_mhz`, so its
    width in delay is 1 / (2 pi l).
    """

    name = "reflection"
    parameters = (
        *BaselineDependent.parameters,
        Parameter("delay_us", not_negative=True, ends_at_zero=True),
        Parameter("length_mhz", positive=True),
    )

    def correlation(self, values: Values) -> Array:
        fringe = np.cos(2 * np.pi * values["delay_us"] * self.lag_mhz)
        return gaussian(self.lag_mhz / values["length_mhz"]) * fringe

    def correlation_derivatives(self, values: Values) -> Derivatives:
        turns, x = 2 * np.pi * self.lag_mhz, self.lag_mhz / values["length_mhz"]
        correlation = self.correlation(values)
        return correlation, {
            "delay_us": -turns * np.sin(turns * values["delay_us"]) * gaussian(x),
            "length_mhz": x * x / values["length_mhz"] * correlation,
        }


class Periodic(BaselineDependent):
    """A kernel for a ripple along frequency: exp(-2 sin^2(pi d / p) / s^2).

    The ripple repeats every p, which is `period_mhz`. The smaller its `smoothness` s, the more
    overtones it has.
    """

    name = "periodic"
    parameters = (
        *BaselineDependent.parameters,
        Parameter("period_mhz", positive=True),
        Parameter("smoothness", positive=True),
    )

    def correlation(self, values: Values) -> Array:
        phase = np.sin(np.pi * self.lag_mhz / values["period_mhz"])
        return decay(2 * (phase / values["smoothness"]) ** 2)

    def correlation_derivatives(self, values: Values) -> Derivatives:
        period, smoothness = values["period_mhz"], values["smoothness"]
        phase, correlation = np.pi * self.lag_mhz / period, self.correlation(values)
        return correlation, {
            "period_mhz": 2 * np.sin(2 * phase) * phase / (period * smoothness**2) * correlation,
            "smoothness": 4 * np.sin(phase) ** 2 / smoothness**3 * correlation,
        }


class NoiseScale(Kernel):
    """A factor, `scale`, on the variance of the thermal noise that every model has.

    It adds no covariance of its own, so a call gives that factor for each point.
    """

    name = "noise"
    parameters = (Parameter("scale", positive=True),)

    def __call__(self, values: Values) -> Array:
        return np.ravel(values["scale"])

    def exact_derivatives(self, values: Values) -> Derivatives:
        return self(values), {"scale": np.ones(1)}
