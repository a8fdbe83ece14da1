"""Priors on one parameter, written as `[uniform, low, high]` and the like, or as a fixed number."""

import math
import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.settings.plain import plain

KINDS = ("uniform", "log10_uniform", "normal", "log10_normal")
_FROM_NOISE = re.compile(r"noise\s*(?:([+-])\s*(\d+\.?\d*))?")


def _bound(value: Any, log_noise: float) -> float:
    """A number, or `noise - 4`: so many decades from the mean noise variance."""
    if isinstance(value, str) and (match := _FROM_NOISE.fullmatch(value.strip().lower())):
        return log_noise + (float(match[1] + match[2]) if match[1] else 0.0)
    number = float(value)
    if not math.isfinite(number) or isinstance(value, bool):
        raise ValueError(value)
    return number


@dataclass(frozen=True)
class Prior:
    """The prior of one parameter.

    A parameter has three forms: a number between 0 and 1 that the sampler moves, a coordinate, and
    its value. The coordinate is log10 of the value if the prior is `logarithmic`, and otherwise the
    value itself.

    Attributes
    ----------
    kind : str
        One of `KINDS`, or "fixed".
    a, b : float
        The coordinate's bounds or, for a normal prior, its mean and standard deviation. A fixed
        parameter has the value `a`.
    """

    kind: str
    a: float
    b: float

    @classmethod
    def parse(cls, written: Any, name: str, log_noise: float) -> Self:
        """Make a prior from a setting: a fixed number, or a list such as `[uniform, low, high]`.

        Parameters
        ----------
        written : number or list
        name : str
            The setting's name, for messages.
        log_noise : float
            What the word `noise` means in a `log10_uniform` bound: log10 of the mean noise
            variance.

        Raises
        ------
        InputError
            If the setting is not a prior, or has no width.
        """
        try:
            if not isinstance(written, list | tuple):
                return cls("fixed", _bound(written, math.nan), 0.0)
            kind, a, b = written
            anchor = log_noise if kind == "log10_uniform" else math.nan
            prior = cls(kind, _bound(a, anchor), _bound(b, anchor))
            if kind not in KINDS or math.isnan(prior.a + prior.b):
                raise ValueError(kind)
        except (TypeError, ValueError):
            raise InputError(
                f"{name}: {plain(written)!r} is not a prior. Write a number, [uniform, low, high], "
                "[log10_uniform, low exponent, high exponent], [normal, mean, width] or "
                "[log10_normal, mean exponent, width]."
            ) from None
        if prior.b <= (0 if prior.normal else prior.a):
            raise InputError(f"{name}: the prior {written!r} is empty, since it has no width.")
        return prior

    @property
    def normal(self) -> bool:
        """Whether it is a normal distribution, and so has no edges."""
        return self.kind.endswith("normal")

    @property
    def logarithmic(self) -> bool:
        """Whether the sampled coordinate is log10 of the value."""
        return self.kind.startswith("log10")

    @property
    def lowest(self) -> float:
        """The least value that the parameter can take."""
        if self.normal:
            return math.ulp(0.0) if self.logarithmic else -math.inf
        return float(10**self.a) if self.logarithmic else self.a

    @property
    def highest(self) -> float:
        """The greatest value that the parameter can take."""
        top = math.inf if self.normal else self.a if self.kind == "fixed" else self.b
        return float(10**top) if self.logarithmic else top

    def from_unit(self, unit: Array) -> Array:
        """The coordinate for a number between 0 and 1: the inverse of `to_unit`."""
        if self.normal:
            from scipy.special import ndtri

            return self.a + self.b * ndtri(unit)
        return self.a + (self.b - self.a) * unit

    def to_unit(self, coordinate: Array) -> Array:
        """The number between 0 and 1 for a coordinate: the prior's cumulative distribution."""
        if self.normal:
            from scipy.special import ndtr

            return ndtr((coordinate - self.a) / self.b)
        return (coordinate - self.a) / (self.b - self.a)

    def value_slope(self, coordinate: Array) -> Array:
        """The derivative of the value with respect to the number from 0 to 1, at a coordinate."""
        slope: Array | float = self.b - self.a
        if self.normal:
            slope = self.b * np.sqrt(2 * np.pi) * np.exp(((coordinate - self.a) / self.b) ** 2 / 2)
        by_coordinate = (
            np.log(10) * 10**coordinate if self.logarithmic else np.ones_like(coordinate)
        )
        return np.asarray(slope * by_coordinate)

    def value(self, coordinate: Array) -> Array:
        """The parameter's value at a coordinate."""
        return 10**coordinate if self.logarithmic else coordinate
