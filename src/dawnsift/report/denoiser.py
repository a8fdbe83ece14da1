"""Table 1 and Figures 2 to 8 of Breitman et al., from a run's own tests."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from dawnsift.core.cosmology import Cosmology
from dawnsift.core.units import LINE_HZ, Array
from dawnsift.denoise.evaluation import MU_MIN, fractional_error
from dawnsift.denoise.scores import Estimates, HeraNoise, Scores
from dawnsift.denoise.sde import marginal
from dawnsift.inference import BUFFER_S
from dawnsift.report.exhibit import Columns, Exhibit, stack
from dawnsift.report.style import DELTA2_LABEL, legend_above, plain_log_ticks
from dawnsift.spectra.cylindrical import CylindricalGrid

ERROR_LABEL = "fractional error [%]"
NETWORKS = {"score": "Diffusion model", "spline": "Spline network"}
# Each quantity's column in the table, its label, and its colours.
QUANTITIES = {
    "delta2_mk2": (DELTA2_LABEL, "viridis"),
    "error_percent": (ERROR_LABEL, "magma_r"),
    "median_error_percent": (f"median {ERROR_LABEL}", "magma_r"),
    "error_over_hera_noise": ("error / HERA's noise", "YlGnBu"),
    "scaled_log_delta2": (r"$\log \Delta^2$, scaled to $\pm 1$", "RdBu_r"),
}


def _widened(edges: Array, filled: Array) -> Array:
    """Edges of the filled bins, each of which takes half of any empty ones beside it."""
    lower, upper = edges[:-1][filled], edges[1:][filled]
    return np.r_[lower[0], np.sqrt(upper[:-1] * lower[1:]), upper[-1]]


@dataclass(frozen=True)
class Test:
    """One test set, as the figures show it."""

    label: str
    arrays: Estimates

    @property
    def grid(self) -> CylindricalGrid:
        """The cylindrical bins of the test set's spectra."""
        return self.arrays.grid

    @property
    def estimates(self) -> dict[str, Array]:
        """Each trained network's denoised Delta^2 [row, k_perp, k_par] in mK^2, by its title.

        The diffusion model's is NaN in the rows that it skipped.
        """
        denoised = self.arrays.denoised
        return {name: denoised[key] for key, name in NETWORKS.items() if key in denoised}

    @property
    def note(self) -> str:
        """The sentence that names the test set in a caption."""
        return f"Test set {self.label}."

    def rows_at(self, z: float) -> Array:
        """The indices of the rows at redshift `z` that every network denoised.

        If there are none, it gives all the rows at that redshift.
        """
        rows = np.flatnonzero(self.arrays.redshift == z)
        given = [np.isfinite(each[rows]).any(axis=(1, 2)) for each in self.estimates.values()]
        return rows[np.all(given, axis=0)] if np.all(given, axis=0).any() else rows

    def titled(self, z: float, rows: Array | int) -> tuple[dict[str, Array], Array]:
        """Some rows' realisations and estimates, by the title of their panel, and their truth.

        Each is Delta^2 [row, k_perp, k_par] in mK^2, with no row axis if `rows` is one index. `z`
        is only for the titles.
        """
        maps = {"Realisation": self.arrays.realisation, **self.estimates}
        titled = {f"{name}, z = {z:.1f}": values[rows] for name, values in maps.items()}
        return titled, self.arrays.truth[rows]

    def before_and_after(self, z: float) -> tuple[dict[str, Array], Array]:
        """One typical spectrum at redshift `z` before and after denoising, as `titled` gives it.

        It is the row in which the spline network's error is the median one.
        """
        rows = self.rows_at(z)
        errors = fractional_error(self.arrays.denoised["spline"][rows], self.arrays.truth[rows])
        return self.titled(z, rows[np.argsort(np.nanmedian(errors, axis=(1, 2)))[len(rows) // 2]])

    def draw(self, axes: Axes, values: Array, scale: Normalize, palette: str) -> QuadMesh:
        """Draw `values` [k_perp, k_par] as a map on logarithmic axes in 1/Mpc.

        Rows and columns of bins that hold no mode are left out, and their neighbours widened.
        """
        rows, columns = (self.grid.modes.sum(axis=axis) > 0 for axis in (1, 0))
        edges = _widened(self.grid.kperp_edges, rows), _widened(self.grid.kpar_edges, columns)
        shown = values[np.ix_(rows, columns)].T
        mesh = axes.pcolormesh(*edges, shown, norm=scale, cmap=palette, rasterized=True)
        axes.set(xscale="log", xlabel=r"$k_\perp$ [1/Mpc]", facecolor="0.85")
        axes.set(yscale="log", ylabel=r"$k_\parallel$ [1/Mpc]")
        plain_log_ticks(axes.xaxis)
        plain_log_ticks(axes.yaxis)
        axes.label_outer()
        return mesh


def _scale(quantity: str, values: Array) -> Normalize:
    if quantity == "scaled_log_delta2":
        return Normalize(-2.5, 2.5)
    if quantity.endswith("percent"):
        return Normalize(0, float(np.nanpercentile(values, 98)))
    if quantity == "error_over_hera_noise":
        return LogNorm(0.01, 10)
    return LogNorm(*np.percentile(values[values > 0], [1, 99.5]))


def _maps(test: Test, rows: list[tuple[str, dict[str, Array]]]) -> Exhibit:
    """For each of the `QUANTITIES` given, a row of titled maps with one colour bar."""
    columns, parts = len(rows[0][1]), []
    figure = Figure((2.7 * columns + 1.6, 2.4 * len(rows) + 0.9))
    k_perp, k_par = test.grid.centres
    grid = figure.subplots(len(rows), columns, squeeze=False)
    for row, (quantity, maps) in zip(grid, rows, strict=True):
        scale = _scale(quantity, np.array(list(maps.values())))
        label, palette = QUANTITIES[quantity]
        for axes, (title, values) in zip(row, maps.items(), strict=True):
            mesh = test.draw(axes, values, scale, palette)
            axes.set_title(title)
            place = {"panel": title, "k_perp_mpc": k_perp[:, None], "k_par_mpc": k_par}
            parts.append(place | {"quantity": quantity, "value": values})
        ends = "max" if scale.vmin == 0 else "both"
        bar = figure.colorbar(
            mesh, ax=row, label=label, format=StrMethodFormatter("{x:g}"), extend=ends
        )
        if isinstance(scale, LogNorm) and np.ptp(np.log10(mesh.get_clim())) < 2.5:
            plain_log_ticks(bar.long_axis)
    table = stack(parts)
    return Exhibit(table[np.isfinite(table["value"])], figure, test.note)


def footprint(test: Test, z: float, cosmology: Cosmology) -> Exhibit:
    """Plot one cylindrical spectrum, with the horizon and the cut in mu (Figure 2)."""
    title, values = next(iter(test.before_and_after(z)[0].items()))
    made = _maps(test, [("delta2_mk2", {title: values})])
    assert made.figure
    made.figure.set_size_inches(6, 5.2)
    axes, freq = made.figure.axes[0], LINE_HZ / (1 + z)
    axes.set_autoscale_on(False)
    geometry, k = cosmology.geometry(np.array([freq])), np.geomspace(*axes.get_xlim(), 100)
    horizon = k * geometry.per_radian / (geometry.per_hz * freq)
    buffered = horizon + cosmology.h * geometry.k_par(np.array(BUFFER_S))
    window: dict[str, Any] = {
        "fc": "none",
        "ec": "#0072B2",
        "lw": 0,
        "hatch": "///",
        "label": "EoR window",
    }
    axes.fill_between(k, buffered, np.maximum(buffered, axes.get_ylim()[1]), **window)
    axes.plot(k, horizon, "--", c="#56B4E9", lw=2, label="horizon")
    axes.plot(k, buffered, "k", label=f"horizon + {BUFFER_S * 1e9:g} ns")
    axes.plot(k, k * MU_MIN / np.sqrt(1 - MU_MIN**2), c="#D55E00", label=f"μ = {MU_MIN}")
    legend_above(made.figure, axes)
    return made


def diffusion(test: Test, z: float) -> Exhibit:
    """Plot a mean spectrum at several times of the forward diffusion (Figure 3)."""
    logarithm = np.log10(np.maximum(test.before_and_after(z)[1], 1e-9))
    low, high = np.nanmin(logarithm), np.nanmax(logarithm)
    clean = 2 * (logarithm - low) / (high - low) - 1
    noise, maps = np.random.default_rng(0).standard_normal(clean.shape), {}
    for t in (0.0, 0.1, 0.3, 1.0):
        kept, spread = marginal(np.array(t), np)
        maps[f"t = {t:g}"] = kept * clean + spread * noise
    made = _maps(test, [("scaled_log_delta2", maps)])
    assert made.figure
    made.figure.suptitle(
        "forward: noise is added  →          ←  reverse: noise is removed", size=10
    )
    return made


def _errors(maps: dict[str, Array], truth: Array) -> tuple[str, dict[str, Array]]:
    return "error_percent", {title: fractional_error(each, truth) for title, each in maps.items()}


def example(test: Test, z: float, hera: HeraNoise) -> Exhibit:
    """Plot one spectrum before and after denoising, with its errors (Figure 4).

    The errors are shown in percent, and in units of HERA's thermal noise and cosmic variance.
    """
    maps, truth = test.before_and_after(z)
    k = np.hypot(*np.meshgrid(*test.grid.centres, indexing="ij"))
    thermal, cosmic = (
        np.exp(np.interp(np.log(k), np.log(hera.k_mpc), np.log(each), np.nan, np.nan))
        for each in (hera.thermal_mk2, hera.cosmic)
    )
    noise = np.hypot(thermal, cosmic * truth)
    misses = {title: np.abs(each - truth) / noise for title, each in maps.items()}
    rows = [("delta2_mk2", maps), _errors(maps, truth), ("error_over_hera_noise", misses)]
    return _maps(test, rows)


def median_errors(test: Test, z: float) -> Exhibit:
    """Plot the median fractional error of each cylindrical bin at redshift `z` (Figure 5)."""
    titled, truth = test.titled(z, test.rows_at(z))
    maps = {title: np.median(fractional_error(each, truth), 0) for title, each in titled.items()}
    return _maps(test, [("median_error_percent", maps)])


def _violins(axes: Axes, errors: Array, z: Array, redshifts: Array, **style: Any) -> Columns:
    """Half a violin at each redshift that has errors [row, bin]. Gives the table's columns."""
    groups = [errors[z == each][np.isfinite(errors[z == each])] for each in redshifts]
    held = np.flatnonzero([len(each) for each in groups])
    label, colour = style.pop("label"), style.pop("colour")
    drawn = axes.violinplot(
        [np.log10(np.maximum(groups[n], 0.01)) for n in held],
        held,
        showmedians=True,
        showextrema=False,
        widths=0.9,
        facecolor=(colour, 0.35),
        linecolor=colour,
        **style,
    )
    drawn["cmedians"].set_label(label)
    low, median, high = np.transpose([np.percentile(groups[n], [16, 50, 84]) for n in held])
    bands = {"lower_68_percent": low, "median_percent": median, "upper_68_percent": high}
    return {"redshift": redshifts[held], **bands}


def by_redshift(test: Test) -> Exhibit:
    """Plot the distribution of fractional errors at each redshift (Figure 6).

    Each network is compared with fixing and pairing, or with a single realisation if the test set
    has no pairs. Only the bins above the cut in mu count.
    """
    arrays, cut, parts = test.arrays, test.grid.above(MU_MIN), {}
    plain = arrays.truth, arrays.redshift
    rival, compared, known = "realisation", arrays.realisation, plain
    if arrays.fixed_and_paired is not None:
        assert arrays.paired_truth is not None and arrays.paired_redshift is not None
        known = arrays.paired_truth, arrays.paired_redshift
        rival, compared = "fixed and paired", arrays.fixed_and_paired
    redshifts, count = np.unique(arrays.redshift), len(test.estimates)
    figure = Figure((max(6, 0.3 * len(redshifts)), 1 + 3 * count))
    grid = figure.subplots(count, sharex=True, sharey=True, squeeze=False)[:, 0]
    for axes, (name, estimate) in zip(grid, test.estimates.items(), strict=True):
        for label, values, (truth, z), style in (
            (rival, compared, known, {"label": rival, "side": "low", "colour": "#CC79A7"}),
            (name, estimate, plain, {"label": "denoised", "side": "high", "colour": "0.1"}),
        ):
            errors = fractional_error(values, truth)[:, cut]
            parts[label] = _violins(axes, errors, z, redshifts, **style)
        axes.set(title=name, ylabel=rf"{ERROR_LABEL} at $\mu \geq {MU_MIN}$")
    names = [f"{z:.1f}" for z in redshifts]
    axes.set_xticks(np.arange(len(names)), names, rotation=90 * (len(names) > 12))
    axes.set_yticks(range(-1, 4), ["0.1", "1", "10", "100", "1000"])
    axes.set(xlabel="redshift", ylim=(-1.3, None))
    legend_above(figure, axes)
    return Exhibit(stack({"estimator": k, **part} for k, part in parts.items()), figure, test.note)


def _some_redshifts(test: Test) -> list[tuple[dict[str, Array], Array]]:
    z = np.unique(test.arrays.redshift)
    return [test.before_and_after(each) for each in np.unique(z[[0, len(z) // 2, -1]])]


def other_simulator(test: Test) -> Exhibit:
    """Plot spectra before and after denoising, at up to three redshifts (Figure 7).

    It is meant for a test set from another simulator than that of the training set.
    """
    return _maps(test, [("delta2_mk2", maps) for maps, _ in _some_redshifts(test)])


def other_simulator_errors(test: Test) -> Exhibit:
    """Plot the fractional errors of the spectra that `other_simulator` shows (Figure 8)."""
    return _maps(test, [_errors(*each) for each in _some_redshifts(test)])


def error_table(scores: Mapping[str, Scores], tests: list[Test]) -> Exhibit:
    """Tabulate each estimator's fractional and absolute errors on each test set (Table 1)."""
    keys = {
        "FE [%]": "median_fe",
        "FE spread": "spread_fe",
        "AE [mK2]": "median_ae",
        "AE spread": "spread_ae",
    }
    rows = [
        {"Test set": test, "Estimator": name, "Spectra": each.spectra}
        | {head: getattr(each.all, key) for head, key in keys.items()}
        | {f"Cut: {head}": getattr(each.mu_cut, key) for head, key in keys.items()}
        | {"Worse than raw": each.worse_than_raw, "Within sigma": each.coverage}
        for test, record in scores.items()
        for name, each in record.estimators.items()
    ]
    return Exhibit(stack(rows), note=" ".join(test.note for test in tests))
