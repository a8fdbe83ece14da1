"""Table 1 and Figures 2 to 8 of Breitman et al., from a run's own tests."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from dawnsift.denoise.evaluation import MU_MIN, PAIRED, RAW, fractional_error
from dawnsift.denoise.sde import marginal
from dawnsift.formats.spectrum_npz import grid_in
from dawnsift.plots import DENOISER_FIGURES
from dawnsift.plots.style import DELTA2_LABEL
from dawnsift.units import Array

ERROR_LABEL = "fractional error [%]"
ERROR_SCALE = Normalize(0, 50)


@dataclass(frozen=True)
class Test:
    label: str
    arrays: dict[str, Array]

    @property
    def estimate(self) -> Array:
        """That of the fast network which the run trained."""
        return self.arrays["estimate_spline"]

    def typical_rows(self) -> list[int]:
        """At each redshift, the row whose error is the median one."""
        error = np.nanmedian(fractional_error(self.estimate, self.arrays["truth"]), axis=(1, 2))
        groups = (
            np.flatnonzero(self.arrays["redshift"] == z) for z in np.unique(self.arrays["redshift"])
        )
        return [rows[np.argsort(error[rows])[len(rows) // 2]] for rows in groups]

    def draw(self, axes: Axes, values: Array, title: str, scale: Normalize) -> Any:
        """One spectrum, or a map of errors. Bins with no modes stay blank."""
        grid = grid_in(self.arrays, self.label)
        palette = "viridis" if isinstance(scale, LogNorm) else "magma_r"
        mesh = axes.pcolormesh(
            grid.kperp_edges, grid.kpar_edges, values.T, norm=scale, cmap=palette
        )
        axes.set(
            xscale="log", yscale="log", xlabel=r"$k_\perp$ [1/Mpc]", ylabel=r"$k_\parallel$ [1/Mpc]"
        )
        axes.tick_params(which="minor", labelbottom=False)  # they overlap on a narrow range
        axes.set_title(title, fontsize=10)
        axes.label_outer()
        return mesh


def _panels(test: Test, rows: list[tuple[dict[str, Array], str]]) -> Figure:
    """A row of titled maps for each entry, with a colour bar that has the entry's label."""
    columns = len(rows[0][0])
    figure = Figure((3.1 * columns + 1.6, 2.6 * len(rows) + 0.8), layout="constrained")
    for row, (maps, label) in zip(
        figure.subplots(len(rows), columns, squeeze=False), rows, strict=True
    ):
        values = np.array(list(maps.values()))
        scale = (
            LogNorm(*np.percentile(values[values > 0], [1, 99.5]))
            if label == DELTA2_LABEL
            else ERROR_SCALE
        )
        if "mK" in label and label != DELTA2_LABEL:
            scale = Normalize(0, np.nanpercentile(values, 98))
        meshes = [
            test.draw(axes, each, title, scale)
            for axes, (title, each) in zip(row, maps.items(), strict=True)
        ]
        figure.colorbar(meshes[0], ax=row, label=label)
    figure.suptitle(test.label, fontsize=9, wrap=True)
    return figure


def _footprint(test: Test, row: int) -> Figure:
    title = f"one realisation at z = {test.arrays['redshift'][row]:.1f}"
    figure = _panels(test, [({title: test.arrays[RAW][row]}, DELTA2_LABEL)])
    figure.set_size_inches(5.5, 4.4)
    axes = figure.axes[0]
    k, limits = np.array(axes.get_xlim()), axes.get_ylim()
    axes.plot(k, k * MU_MIN / np.sqrt(1 - MU_MIN**2), color="#D55E00", label=rf"$\mu = {MU_MIN}$")
    axes.set(xlim=k, ylim=limits)
    axes.legend(loc="lower right")
    return figure


def _diffusion(test: Test, row: int) -> Figure:
    logarithm = np.log10(np.maximum(test.arrays["truth"][row], 1e-9))
    clean = (
        2 * (logarithm - np.nanmin(logarithm)) / (np.nanmax(logarithm) - np.nanmin(logarithm)) - 1
    )
    noise, times = (
        np.random.default_rng(0).standard_normal(clean.shape),
        (0.0, 0.05, 0.15, 0.3, 1.0),
    )
    figure = Figure((13, 3.2), layout="constrained")
    for axes, t in zip(figure.subplots(1, len(times)), times, strict=True):
        kept, spread = marginal(np.array(t), np)
        mesh = test.draw(axes, kept * clean + spread * noise, f"t = {t:g}", Normalize(-2, 2))
    figure.colorbar(mesh, ax=figure.axes, label=r"scaled $\log \Delta^2$")
    figure.suptitle(
        "The forward process runs to the right, and the solver back to the left", fontsize=9
    )
    return figure


def _before_and_after(test: Test, row: int) -> dict[str, Array]:
    z = test.arrays["redshift"][row]
    return {f"realisation, z = {z:.1f}": test.arrays[RAW][row], "denoised": test.estimate[row]}


def _errors(test: Test, row: int) -> dict[str, Array]:
    truth = test.arrays["truth"][row]
    return {
        title: fractional_error(each, truth) for title, each in _before_and_after(test, row).items()
    }


def _example(test: Test, row: int) -> Figure:
    spectra = _before_and_after(test, row)
    misses = {title: np.abs(each - test.arrays["truth"][row]) for title, each in spectra.items()}
    return _panels(
        test,
        [
            (spectra, DELTA2_LABEL),
            (_errors(test, row), ERROR_LABEL),
            (misses, "absolute error [mK$^2$]"),
        ],
    )


def _median_errors(test: Test, z: float) -> Figure:
    rows, estimates = (
        test.arrays["redshift"] == z,
        {f"realisations, z = {z:.1f}": test.arrays[RAW], "denoised": test.estimate},
    )
    maps = {
        title: np.median(fractional_error(each, test.arrays["truth"])[rows], axis=0)
        for title, each in estimates.items()
    }
    return _panels(test, [(maps, f"median {ERROR_LABEL}")])


def _by_redshift(test: Test) -> Figure:
    arrays, cut = test.arrays, grid_in(test.arrays, test.label).above(MU_MIN)
    if PAIRED in arrays:
        rival = (
            "fixed and paired",
            arrays[PAIRED],
            arrays["paired_truth"],
            arrays["paired_redshift"],
        )
    else:
        rival = "one realisation", arrays[RAW], arrays["truth"], arrays["redshift"]
    sides = {
        "low": (*rival, "#CC79A7"),
        "high": ("denoised", test.estimate, arrays["truth"], arrays["redshift"], "0.2"),
    }
    figure, redshifts = Figure((7, 3.8), layout="constrained"), np.unique(arrays["redshift"])
    axes = figure.subplots()
    for side, (_, estimate, truth, z, shade) in sides.items():
        errors = fractional_error(estimate, truth)[:, cut]
        samples = [
            np.log10(np.maximum(each[np.isfinite(each)], 0.1))
            for each in (errors[z == at] for at in redshifts)
        ]
        parts = axes.violinplot(samples, side=side, showmedians=True, showextrema=False, widths=0.9)  # type: ignore[arg-type]
        for artist in [*parts["bodies"], parts["cmedians"]]:  # type: ignore[misc]
            artist.set_color(shade)
    axes.set_xticks(1 + np.arange(len(redshifts)), [f"{z:.1f}" for z in redshifts])
    axes.set_yticks([-1, 0, 1, 2], ["0.1", "1", "10", "100"])
    axes.set(xlabel="redshift", ylabel=rf"{ERROR_LABEL} at $\mu \geq {MU_MIN}$")
    axes.legend(
        handles=[Patch(color=each[-1], alpha=0.4, label=each[0]) for each in sides.values()],
        ncols=2,
    )
    figure.suptitle(test.label, fontsize=9, wrap=True)
    return figure


def figures(tests: list[Test]) -> dict[str, Figure]:
    """Figures 2 to 6 show the first test set, or for 6 the first with pairs; 7 and 8 show the last."""
    main, other = tests[0], tests[-1]
    row, others = main.typical_rows()[len(main.typical_rows()) // 2], other.typical_rows()[:3]
    made = [
        _footprint(main, row),
        _diffusion(main, row),
        _example(main, row),
        _median_errors(main, main.arrays["redshift"][row]),
        _by_redshift(next((test for test in tests if PAIRED in test.arrays), main)),
        _panels(other, [(_before_and_after(other, each), DELTA2_LABEL) for each in others]),
        _panels(other, [(_errors(other, each), ERROR_LABEL) for each in others]),
    ]
    return dict(zip(DENOISER_FIGURES, made, strict=True))


def error_table(tests: dict[str, dict[str, Any]]) -> str:
    """A Markdown table for each test set."""

    def both(scores: dict[str, Any], key: str) -> str:
        return " / ".join(
            "-" if (value := scores[part][key]) is None else f"{value:.3g}"
            for part in ("all", "mu_cut")
        )

    def percent(share: float | None) -> str:
        return "-" if share is None else f"{100 * share:.1f}"

    lines = [
        f"Errors in all bins / at mu >= {MU_MIN}. A spread is the 84th less the 16th percentile."
    ]
    columns = {
        "median_fe": "Median FE [%]",
        "spread_fe": "Its spread",
        "median_ae": "Median AE [mK2]",
        "spread_ae": "Its spread",
    }
    for label, test in tests.items():
        heads = [
            "Estimator",
            "Spectra",
            *columns.values(),
            "Worse than raw [%]",
            "Within sigma [%]",
        ]
        lines += ["", f"## {label}", "", f"| {' | '.join(heads)} |", "|---" * len(heads) + "|"]
        for name, scores in test["estimators"].items():
            cells = [name, str(scores["spectra"]), *(both(scores, key) for key in columns)]
            cells += [percent(scores["worse_than_raw"]), percent(scores.get("coverage"))]
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"
