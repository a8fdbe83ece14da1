"""Kernels for the 21-cm signal: cosine transforms of its power along the line of sight."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from dawnsift.core.interpolation import tents
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.gpr.axes import Axes
from dawnsift.gpr.kernels.base import VARIANCE, Derivatives, Kernel, Parameter, Values

K_PAR_STEPS = 2048
CURVE_NODES = np.geomspace(0.05, 1.0, 14)  # in h/Mpc
CURVE_PIVOT = 0.3
ANISOTROPY = Parameter("anisotropy", optional=True, not_negative=True, ends_at_zero=True)


def transform(power: Callable[[Array, Array], Array], axes: Axes) -> Array:
    """Turn a power spectrum into covariances along frequency, by a cosine transform.

    Parameters
    ----------
    power : callable
        It takes k in h/Mpc and mu = k_par / k, each [delay, bin], and returns the power
        [..., delay, bin]. The delays run from zero to the channels' Nyquist limit.
    axes : Axes

    Returns
    -------
    array [..., lag, bin]
        Normalised so that a power of one everywhere gives white noise of unit variance.
    """
    delay_us = (np.arange(K_PAR_STEPS) + 0.5) / K_PAR_STEPS / (2 * axes.channel_mhz)
    k_par = axes.geometry.k_par(1e-6 * delay_us)[:, None]
    k = np.hypot(k_par, axes.geometry.k_perp(axes.baseline))
    cosines = np.cos(2 * np.pi * np.outer(axes.lag_mhz, delay_us)) / K_PAR_STEPS
    return np.asarray(cosines @ power(k, k_par / k))


def k_bin_covariances(k_edges: Array, axes: Axes) -> Array:
    """The covariance [k bin, lag, bin] of a signal that has power in only one k bin.

    `k_edges` are in h/Mpc. Inside the k bin, the power is that of white noise of unit variance.
    """
    return transform(lambda k, mu: -np.diff(1.0 * (k >= k_edges[:, None, None]), axis=0), axes)


def check_table(table: Mapping[str, Any], where: str) -> None:
    """Refuse a list `k_h_mpc` that does not ascend, or a list `delta2` of another length."""
    k = table.get("k_h_mpc", [])
    if k != sorted(set(k)) or len(k) != len(table.get("delta2") or k):
        raise InputError(f"{where}: k_h_mpc must ascend, and a table needs one delta2 for each.")


def columns(values: Values, *names: str) -> Array:
    """Stack the values of the named parameters into an array [point, parameter]."""
    stacked = np.stack(np.broadcast_arrays(*(values[name] for name in names)), axis=-1)
    return stacked.reshape(-1, len(names))


class Interpolated(Kernel):
    """A signal whose Delta^2 is linear in log k between nodes, and flat beyond them.

    With an `anisotropy` beta, the power goes as (1 + beta mu^2)^2, as peculiar velocities make it.
    Delta^2 is then that along the line of sight.
    """

    # Whether `variance` is that of the bin where it is largest, and not a plain factor on Delta^2.
    scaled_to_its_peak: ClassVar[bool] = True

    def __init__(self, axes: Axes, nodes_h_mpc: Array) -> None:
        super().__init__(axes, {})

        def of_each_node(k: Array, mu: Array) -> Array:
            each = tents(np.log(nodes_h_mpc), np.log(k))
            return np.concatenate([each * mu**power / k**3 for power in (0, 2, 4)])

        self._matrix = transform(of_each_node, axes)

    def spectrum(self, values: Values) -> tuple[Array, dict[str, Array]]:
        """Delta^2 [point, node] for a `variance` of one, and its derivatives."""
        raise NotImplementedError

    def transverse_amplitude(self, values: Values) -> tuple[Array | None, dict[str, Array]]:
        """The signal's amplitude across the line of sight over that along it, with derivatives.

        They broadcast to [point, node]. The ratio is None for an isotropic signal.
        """
        if ANISOTROPY.name not in values:
            return None, {}
        a = 1 / (1 + columns(values, ANISOTROPY.name))
        return a, {ANISOTROPY.name: -a * a}

    def _terms(self, values: Values) -> tuple[Array, dict[str, Array]]:
        """The factors [point, row] on the rows of the transform's matrix, and their derivatives."""
        (delta2, found), (a, slopes) = self.spectrum(values), self.transverse_amplitude(values)
        if a is None:
            return delta2, found
        # The power goes as (a + (1 - a) mu^2)^2, which has terms in 1, mu^2 and mu^4.
        powers, by_a = (a * a, 2 * a * (1 - a), (1 - a) ** 2), (2 * a, 2 - 4 * a, 2 * a - 2)
        found = {key: np.hstack([each * term for term in powers]) for key, each in found.items()}
        for key, slope in slopes.items():
            found[key] = np.hstack([slope * delta2 * term for term in by_a])
        return np.hstack([delta2 * term for term in powers]), found

    def _covariance(self, terms: Array) -> Array:
        return np.tensordot(terms, self._matrix[: terms.shape[1]], 1)

    def _scaled(self, terms: Array, found: dict[str, Array]) -> tuple[Array, dict[str, Array]]:
        if not self.scaled_to_its_peak:
            return terms, found
        variances = self._matrix[: terms.shape[1], 0]  # [row, bin]
        largest = variances.T[np.argmax(terms @ variances, axis=1)]
        peak = np.sum(terms * largest, axis=1, keepdims=True)
        return terms / peak, {
            key: (each - terms * np.sum(each * largest, axis=1, keepdims=True) / peak) / peak
            for key, each in found.items()
        }

    def __call__(self, values: Values) -> Array:
        terms, _ = self._scaled(self._terms(values)[0], {})
        return self._covariance(columns(values, "variance") * terms)

    def exact_derivatives(self, values: Values) -> Derivatives:
        (terms, found), variance = self._scaled(*self._terms(values)), columns(values, "variance")
        found = {key: self._covariance(variance * each) for key, each in found.items()}
        shape = self._covariance(terms)
        return values["variance"] * shape, found | {"variance": shape}


class Table(Interpolated):
    """A signal of a given shape: `delta2`, in any unit, at each of `k_h_mpc`."""

    name = "table"
    parameters = (VARIANCE, ANISOTROPY)
    options = ("k_h_mpc", "delta2")

    def __init__(self, axes: Axes, options: Mapping[str, Any]) -> None:
        super().__init__(axes, np.array(options["k_h_mpc"], float))
        self._delta2 = np.array([options["delta2"]], float)

    def spectrum(self, values: Values) -> tuple[Array, dict[str, Array]]:
        return self._delta2, {}

    @classmethod
    def check(cls, component: Mapping[str, Any], where: str) -> None:
        super().check(component, where)
        check_table(component, where)


class Vae(Interpolated):
    """A signal whose shape the trained VAE decodes from the latent point (`x1`, `x2`)."""

    name = "vae"
    parameters = (VARIANCE, Parameter("x1"), Parameter("x2"), ANISOTROPY)

    def __init__(self, axes: Axes, options: Mapping[str, Any]) -> None:
        if options.get("decoder") is None:
            raise InputError("This model has a vae kernel, so it needs a trained decoder.")
        self._decoder = options["decoder"]
        super().__init__(axes, self._decoder.k_mpc / axes.cosmology.h)

    def spectrum(self, values: Values) -> tuple[Array, dict[str, Array]]:
        delta2, (by_x1, by_x2) = self._decoder.with_derivatives(columns(values, "x1", "x2"))
        return delta2, {"x1": by_x1, "x2": by_x2}


class Curved(Interpolated):
    """A signal with ln Delta^2 = `slope` x + `curvature` x^2, where x = ln(k / 0.3 h/Mpc).

    At 0.3 h/Mpc along the line of sight, it has the power of white noise of this `variance`.
    """

    name = "curved"
    parameters = (VARIANCE, Parameter("slope"), Parameter("curvature"), ANISOTROPY)
    scaled_to_its_peak = False

    def __init__(self, axes: Axes, options: Mapping[str, Any]) -> None:
        super().__init__(axes, CURVE_NODES)
        x = np.log(CURVE_NODES / CURVE_PIVOT)
        self._powers = np.array([x, x * x])

    def spectrum(self, values: Values) -> tuple[Array, dict[str, Array]]:
        shape = CURVE_PIVOT**3 * np.exp(columns(values, "slope", "curvature") @ self._powers)
        return shape, {"slope": shape * self._powers[0], "curvature": shape * self._powers[1]}


class Bands(Kernel):
    """A signal of free, flat power between each two of the edges `k_h_mpc`, and of none outside.

    Each k bin has the power of white noise of its own variance, `variance_1`, `variance_2` and so
    on. They all take the one prior that `variance` gives.
    """

    name = "bands"
    parameters = (VARIANCE,)
    options = ("k_h_mpc",)

    def __init__(self, axes: Axes, options: Mapping[str, Any]) -> None:
        super().__init__(axes, options)
        self._shapes = k_bin_covariances(np.array(options["k_h_mpc"], float), axes)
        self._names = list(self.priors(options))

    def __call__(self, values: Values) -> Array:
        return np.tensordot(columns(values, *self._names), self._shapes, 1)

    def exact_derivatives(self, values: Values) -> Derivatives:
        return self(values), dict(zip(self._names, self._shapes, strict=True))

    @classmethod
    def priors(cls, component: Mapping[str, Any]) -> dict[str, tuple[Parameter, Any]]:
        numbers = range(1, len(component["k_h_mpc"]))
        return {f"variance_{number}": (VARIANCE, component["variance"]) for number in numbers}

    @classmethod
    def check(cls, component: Mapping[str, Any], where: str) -> None:
        super().check(component, where)
        check_table(component, where)
