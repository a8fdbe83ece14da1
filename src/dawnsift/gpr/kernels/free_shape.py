"""A kernel for a 21-cm signal whose spectrum may have any smooth shape."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.gpr.axes import Axes
from dawnsift.gpr.kernels.base import VARIANCE, Parameter, Values, gaussian
from dawnsift.gpr.kernels.signal import CURVE_PIVOT, Interpolated, columns

NODE_SPACING = 0.23  # in ln k
# A principal component is left out if it is under this share of the process's standard deviation.
LEAST_WIGGLE = 0.2
WIDEST_RANGE = 1e4  # the highest k over the lowest


def _nodes(options: Mapping[str, Any]) -> Array:
    """x = ln(k / 0.3 h/Mpc) at each node."""
    low, high = np.log(np.array(options["k_h_mpc"]) / CURVE_PIVOT)
    return np.linspace(low, high, 1 + max(round((high - low) / NODE_SPACING), 1))


def _wiggles(options: Mapping[str, Any]) -> dict[str, Array]:
    """The principal components [node] of w(x) - w(0), by the names of their weights."""
    x = _nodes(options) / options["wiggle_length"]
    covariance = gaussian(x[:, None] - x) - gaussian(x[:, None]) - gaussian(x) + 1
    variances, directions = np.linalg.eigh(covariance)
    signs = np.where(directions[0] < 0, -1, 1)  # so that they are the same on every machine
    components = (signs * directions * np.sqrt(variances.clip(0))).T[::-1]
    kept = components[np.abs(components).max(axis=1) > LEAST_WIGGLE]
    return {f"shape_{number}": options["wiggle"] * each for number, each in enumerate(kept, 1)}


def _is_positive(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < np.inf


class Smooth(Interpolated):
    """A signal whose ln Delta^2 is a power law plus a Gaussian process in ln k.

    With x = ln(k / 0.3 h/Mpc), ln Delta^2 along the line of sight is `slope` x + w(x) - w(0).
    It is flat beyond the two ends of `k_h_mpc`. At 0.3 h/Mpc, the signal has the power of white
    noise of this `variance`.

    The process w has the covariance `wiggle`^2 exp(-(x - x')^2 / 2 `wiggle_length`^2). It is a sum
    of its principal components. Their weights, `shape_1`, `shape_2` and so on, are fitted with
    standard normal priors.

    The power across the line of sight, over that along it, is `transverse_ratio` times
    exp(`transverse_index` x). An anisotropy beta makes that ratio 1 / (1 + beta)^2. Ionisation can
    make beta negative, so the ratio may be over one.
    """

    name = "smooth"
    parameters = (
        VARIANCE,
        Parameter("slope"),
        Parameter("transverse_ratio", positive=True),
        Parameter("transverse_index"),
    )
    options = ("k_h_mpc", "wiggle", "wiggle_length")
    scaled_to_its_peak = False

    def __init__(self, axes: Axes, options: Mapping[str, Any]) -> None:
        self._x = _nodes(options)
        super().__init__(axes, CURVE_PIVOT * np.exp(self._x))
        self._shapes = {"slope": self._x} | _wiggles(options)

    def spectrum(self, values: Values) -> tuple[Array, dict[str, Array]]:
        shapes = self._shapes
        delta2 = CURVE_PIVOT**3 * np.exp(columns(values, *shapes) @ [*shapes.values()])
        return delta2, {key: delta2 * each for key, each in shapes.items()}

    def transverse_amplitude(self, values: Values) -> tuple[Array, dict[str, Array]]:
        ratio, index = np.hsplit(columns(values, "transverse_ratio", "transverse_index"), 2)
        a = np.sqrt(ratio * np.exp(index * self._x))
        return a, {"transverse_ratio": a / ratio / 2, "transverse_index": a * self._x / 2}

    @classmethod
    def priors(cls, component: Mapping[str, Any]) -> dict[str, tuple[Parameter, Any]]:
        weights = {key: (Parameter(key), ["normal", 0, 1]) for key in _wiggles(component)}
        return super().priors(component) | weights

    @classmethod
    def check(cls, component: Mapping[str, Any], where: str) -> None:
        super().check(component, where)
        for key in ("wiggle", "wiggle_length"):
            if not _is_positive(component[key]):
                raise InputError(f"{where}.{key} is not fitted, so it must be one positive number.")
        ends = component["k_h_mpc"]
        positive = isinstance(ends, list) and len(ends) == 2 and all(map(_is_positive, ends))
        if not positive or not 1 < ends[1] / ends[0] <= WIDEST_RANGE:
            raise InputError(
                f"{where}.k_h_mpc must be [lowest, highest], within a factor of {WIDEST_RANGE:g}."
            )
