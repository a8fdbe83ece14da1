"""Priors on one parameter, written as `[uniform, low, high]` and the like, or as a fixed number."""

import math
import re
from dataclasses import dataclass
from typing import Any, Self

from dawnsift.errors import InputError
from dawnsift.units import Array

KINDS = ("uniform", "log10_uniform", "normal")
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
    """`a` and `b` are the bounds (of log10 for `log10_uniform`), or a normal's mean and width."""

    kind: str
    a: float
    b: float

    @classmethod
    def parse(cls, written: Any, name: str, log_noise: float) -> Self:
        """Read a setting. `log_noise` is what `noise` stands for in a `log10_uniform` bound."""
        try:
            if not isinstance(written, list):
                return cls("fixed", _bound(written, math.nan), 0.0)
            kind, a, b = written
            anchor = log_noise if kind == "log10_uniform" else math.nan
            prior = cls(kind, _bound(a, anchor), _bound(b, anchor))
            if kind not in KINDS or math.isnan(prior.a + prior.b):
                raise ValueError(kind)
        except (TypeError, ValueError):
            raise InputError(
                f"{name}: {written!r} is not a prior. Write a number, [uniform, low, high], "
                "[log10_uniform, low exponent, high exponent] or [normal, mean, width]."
            ) from None
        if prior.b <= (0 if kind == "normal" else prior.a):
            raise InputError(f"{name}: the prior {written!r} is empty, since it has no width.")
        return prior

    @property
    def lowest(self) -> float:
        """The least value that the parameter can take."""
        if self.kind == "log10_uniform":
            return float(10**self.a)
        return -math.inf if self.kind == "normal" else self.a

    def from_unit(self, unit: Array) -> Array:
        """The sampled coordinate, which is log10 of the value for `log10_uniform`."""
        if self.kind == "normal":
            from scipy.special import ndtri

            return self.a + self.b * ndtri(unit)
        return self.a + (self.b - self.a) * unit

    def to_unit(self, coordinate: Array) -> Array:
        if self.kind == "normal":
            from scipy.special import ndtr

            return ndtr((coordinate - self.a) / self.b)
        return (coordinate - self.a) / (self.b - self.a)

    def value(self, coordinate: Array) -> Array:
        return 10**coordinate if self.kind == "log10_uniform" else coordinate
