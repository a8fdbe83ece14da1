"""Kernels for the 21-cm signal: cosine transforms of its power along the line of sight."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from dawnsift.cosmology import LITTLE_H
from dawnsift.errors import InputError
from dawnsift.gpr.axes import Axes
from dawnsift.gpr.kernels.base import VARIANCE, Derivatives, Kernel, Parameter, Values, gaussian
from dawnsift.gpr.solvers.mean import differences
from dawnsift.interpolation import tents
from dawnsift.units import Array

K_PAR_STEPS = 2048
CURVE_NODES = np.geomspace(0.05, 1.0, 14)  # in h/Mpc
CURVE_PIVOT = 0.3
CURVE_X = np.log(CURVE_NODES / CURVE_PIVOT)
ANISOTROPY = Parameter("anisotropy", optional=True, not_negative=True, ends_at_zero=True)
LEAST_WIGGLE = (
    0.2  # of the process's standard deviation: a principal component under it is left out
)


def transform(power: Callable[[Array, Array], Array], axes: Axes) -> Array:
    """Covariances [..., lag, bin] of `power(k in h/Mpc, mu)`, over the delays that channels hold."""
    delay_us = (np.arange(K_PAR_STEPS) + 0.5) / K_PAR_STEPS / (2 * axes.channel_mhz)
    k_par = axes.geometry.k_par(1e-6 * delay_us)[:, None]
    k = np.hypot(k_par, axes.geometry.k_perp(axes.baseline))
    cosines = np.cos(2 * np.pi * np.outer(axes.lag_mhz, delay_us)) / K_PAR_STEPS
    return np.asarray(cosines @ power(k, k_par / k))


def k_bin_covariances(k_edges: Array, axes: Axes) -> Array:
    """[k bin, lag, bin] of the power of unit white noise between two edges in h/Mpc, and none else."""
    return transform(lambda k, mu: -np.diff(1.0 * (k >= k_edges[:, None, None]), axis=0), axes)


def check_table(table: Mapping[str, Any], where: str) -> None:
    """Refuse a list `k_h_mpc` that does not ascend, or a list `delta2` of another length."""
    k = table.get("k_h_mpc", [])
    if k != sorted(set(k)) or len(k) != len(table.get("delta2") or k):
        raise InputError(f"{where}: k_h_mpc must ascend, and a table needs one delta2 for each.")


def _columns(values: Values, *names: str) -> Array:
    """Some parameters, as [point, parameter]."""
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
        """The signal's amplitude across the line of sight over that along it, and its derivatives.

        They broadcast to [point, node]. It is None for an isotropic signal.
        """
        if ANISOTROPY.name not in values:
            return None, {}
        a = 1 / (1 + _columns(values, ANISOTROPY.name))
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
        return self._covariance(_columns(values, "variance") * terms)

    def exact_derivatives(self, values: Values) -> Derivatives:
        (terms, found), variance = self._scaled(*self._terms(values)), _columns(values, "variance")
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
        super().__init__(axes, self._decoder.k_mpc / LITTLE_H)

    def spectrum(self, values: Values) -> tuple[Array, dict[str, Array]]:
        delta2, (by_x1, by_x2) = self._decoder.with_derivatives(_columns(values, "x1", "x2"))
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
        self._powers = np.array([CURVE_X, CURVE_X**2])

    def spectrum(self, values: Values) -> tuple[Array, dict[str, Array]]:
        shape = CURVE_PIVOT**3 * np.exp(_columns(values, "slope", "curvature") @ self._powers)
        return shape, {"slope": shape * self._powers[0], "curvature": shape * self._powers[1]}


class Smooth(Interpolated):
    """A signal of free, smooth shape: ln Delta^2 is a power law plus a Gaussian process in ln k.

    With x = ln(k / 0.3 h/Mpc), ln Delta^2 = `slope` x + w(x) - w(0). The process w has the
    covariance `wiggle`^2 exp(-(x - x')^2 / 2 l^2), where l is `wiggle_length`. It is written as a
    sum of its principal components, whose weights `shape_1`, `shape_2` and so on are fitted, each
    with a standard normal prior. At 0.3 h/Mpc along the line of sight, the signal has the power of
    white noise of this `variance`.

    Its power across the line of sight, over that along it, is `transverse_ratio` times
    exp(`transverse_index` x). That ratio is 1 / (1 + beta)^2 for an anisotropy beta, and may be over one.
    """

    name = "smooth"
    parameters = (
        VARIANCE,
        Parameter("slope"),
        Parameter("transverse_ratio", positive=True),
        Parameter("transverse_index"),
    )
    options = ("wiggle", "wiggle_length")
    scaled_to_its_peak = False

    def __init__(self, axes: Axes, options: Mapping[str, Any]) -> None:
        super().__init__(axes, CURVE_NODES)
        wiggles = _wiggles(options)
        self._shapes = np.array([CURVE_X, *wiggles.values()])
        self._names = ["slope", *wiggles]

    def spectrum(self, values: Values) -> tuple[Array, dict[str, Array]]:
        delta2 = CURVE_PIVOT**3 * np.exp(_columns(values, *self._names) @ self._shapes)
        return delta2, {
            key: delta2 * each for key, each in zip(self._names, self._shapes, strict=True)
        }

    def transverse_amplitude(self, values: Values) -> tuple[Array, dict[str, Array]]:
        ratio, index = np.hsplit(_columns(values, "transverse_ratio", "transverse_index"), 2)
        a = np.sqrt(ratio * np.exp(index * CURVE_X))
        return a, {"transverse_ratio": a / ratio / 2, "transverse_index": a * CURVE_X / 2}

    @classmethod
    def priors(cls, component: Mapping[str, Any]) -> dict[str, tuple[Parameter, Any]]:
        weights = {key: (Parameter(key), ["normal", 0, 1]) for key in _wiggles(component)}
        return super().priors(component) | weights

    @classmethod
    def check(cls, component: Mapping[str, Any], where: str) -> None:
        super().check(component, where)
        for key in cls.options:
            if type(component[key]) not in (int, float) or not 0 < component[key] < np.inf:
                raise InputError(f"{where}.{key} is not fitted, so it must be one positive number.")


def _wiggles(options: Mapping[str, Any]) -> dict[str, Array]:
    """The principal components [node] of a `smooth` signal's process, by the names of their weights."""
    x = np.r_[CURVE_X, 0]
    covariance = gaussian((x[:, None] - x) / options["wiggle_length"])
    variances, directions = np.linalg.eigh(differences(differences(covariance).T))
    components = (directions * np.sign(directions[0]) * np.sqrt(variances.clip(0))).T[::-1]
    kept = components[np.abs(components).max(axis=1) > LEAST_WIGGLE]
    return {f"shape_{n}": options["wiggle"] * each for n, each in enumerate(kept, 1)}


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
        return np.tensordot(_columns(values, *self._names), self._shapes, 1)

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
