"""What the checks of the models found: injections, residuals, windows, and the validation."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.ticker import PercentFormatter

from dawnsift.core.units import Array
from dawnsift.gpr.checks.validation_results import ModelValidation
from dawnsift.gpr.checks.verdicts import DETECTION_NATS, LEAST_RECOVERED, MOST_RECOVERED
from dawnsift.gpr.results import Injection
from dawnsift.gpr.summary import Conclusion
from dawnsift.report.exhibit import Columns, Exhibit, stack
from dawnsift.report.style import (
    K_LABEL,
    OTHER_STYLES,
    k_axis,
    label_edges,
    legend_above,
    mark_bins,
    model_styles,
    panels,
    plain_log_ticks,
)

RATIO_LABEL = "recovered / injected power"
TOP_RATIO = 1.15 * MOST_RECOVERED
PALETTE = [colour for colour, _ in OTHER_STYLES]  # no shipped model's


def _ratio_axes(axes: Axes, title: str) -> None:
    axes.axhline(1, c="0.3", lw=0.8)
    for bound in (LEAST_RECOVERED, MOST_RECOVERED):
        axes.axhline(bound, c="0.3", lw=0.8, ls=":", label="range that passes")
    axes.set(title=title, ylim=(-0.05, TOP_RATIO + 0.05))
    k_axis(axes)


def _draw_ratio(axes: Axes, k: Array, injection: Injection, colour: str, **line: str) -> Columns:
    """A ratio beyond the axis is drawn at its end. Gives the columns for the table."""
    shown = injection.recovered_ratio.clip(0, TOP_RATIO)
    axes.plot(k, shown, c=colour, lw=1, **line)  # type: ignore[arg-type]
    mark_bins(axes, k, shown, injection.measured, colour, size=4)
    keys = ("injected_mk2", "recovered_ratio", "measured")
    return {"k_h_mpc": k} | {key: getattr(injection, key) for key in keys}


def injection(summary: Conclusion) -> Exhibit:
    """Plot the fraction of the standard injection's power that each model recovers, against k."""
    models, parts = summary.models, []
    (figure, grid), styles = panels(len(models), height=2.2), model_styles(models)
    for axes, (name, model) in zip(grid, models.items(), strict=True):
        k = model.spectrum.k_h_mpc
        parts.append({"model": name} | _draw_ratio(axes, k, model.injection, styles[name][0]))
        _ratio_axes(axes, name)
    label_edges(grid, K_LABEL, "recovered / injected")
    legend_above(figure, grid[0])
    return Exhibit(stack(parts), figure)


def whitened_residuals(summary: Conclusion) -> Exhibit:
    """Plot the data's power over that which each model expects, by baseline and delay."""
    (figure, grid), parts = panels(len(summary.models)), []
    for axes, (name, model) in zip(grid, summary.models.items(), strict=True):
        found = model.diagnostics
        order, delay = np.argsort(found.baseline), found.delay_us
        baseline, power, tested = (
            found.baseline[order],
            found.residual_power[order],
            found.tested[order],
        )
        shown = np.where(tested, power, np.nan).astype(float).T
        mesh = axes.pcolormesh(
            baseline, delay, shown, norm=LogNorm(0.5, 2), cmap="RdBu_r", rasterized=True
        )
        axes.set(title=name, facecolor="0.6", yscale="log", ylim=(0.75 * delay[0], None))
        plain_log_ticks(axes.yaxis)
        place = {"model": name, "baseline_wavelengths": baseline[:, None], "delay_us": delay}
        parts.append(place | {"residual_power": power, "tested": tested})
    label_edges(grid, "baseline [wavelengths]", "delay [µs]")
    bar = figure.colorbar(
        mesh, ax=grid, label="residual / expected power", extend="both", aspect=30
    )
    bar.set_ticks([0.5, 0.7, 1, 1.4, 2], labels=["0.5", "0.7", "1", "1.4", "2"])
    bar.minorticks_off()
    return Exhibit(stack(parts), figure)


def windows(summary: Conclusion) -> Exhibit:
    """Plot how each model's reported power responds to the true power in each k bin."""
    (figure, grid), parts = panels(len(summary.models), width=2.9), []
    for axes, (name, model) in zip(grid, summary.models.items(), strict=True):
        k, window = model.spectrum.k_h_mpc, model.spectrum.window
        shown = axes.imshow(window, origin="lower", vmin=-1, vmax=1, cmap="RdBu_r", aspect="auto")
        ticks = np.arange(0, len(k), -(-len(k) // 8))
        axes.set_xticks(ticks, [f"{each:.2f}" for each in k[ticks]], rotation=45)
        axes.set_yticks(ticks, [f"{each:.2f}" for each in k[ticks]])
        axes.set_title(name)
        place = {"model": name, "reported_k_h_mpc": k[:, None], "true_k_h_mpc": k}
        parts.append(place | {"window": window})
    label_edges(grid, f"true {K_LABEL}", f"reported {K_LABEL}")
    figure.colorbar(shown, ax=grid, label="response", extend="both", aspect=30)
    return Exhibit(stack(parts), figure)


def all_injections(validation: Mapping[str, ModelValidation]) -> Exhibit:
    """Plot the fraction of the power that is recovered, for every injection of a validation.

    Each shape has a colour. Lines are solid for injections that passed through the subtraction, and
    dashed for those that were made in the cube.
    """
    (figure, grid), parts = panels(len(validation), width=4.2, height=3.4), []
    for axes, (name, entry) in zip(grid, validation.items(), strict=True):
        shapes = list(dict.fromkeys(each.shape for each in entry.injections))
        for each in entry.injections:
            colour = PALETTE[shapes.index(each.shape) % len(PALETTE)]
            line = {"ls": "--" if each.where == "in the cube" else "-"}
            line["label"] = f"{each.shape}, {each.where}"
            labels = {"shape": each.shape, "strength": each.strength, "where": each.where}
            columns = _draw_ratio(axes, each.k_h_mpc, each, colour, **line)
            parts.append({"model": name} | labels | columns)
        _ratio_axes(axes, name)
    label_edges(grid, K_LABEL, RATIO_LABEL)
    legend_above(figure, grid[0])
    return Exhibit(stack(parts), figure)


def coverage(validation: Mapping[str, ModelValidation]) -> Exhibit:
    """Plot how often each model's credible intervals hold the true signal, in each k bin."""
    (figure, grid), parts = panels(len(validation), width=3.6), []
    styles = model_styles(validation)
    for axes, (name, entry) in zip(grid, validation.items(), strict=True):
        assert entry.coverage, "Only a simulation has realisations."
        by_bin = entry.coverage.by_bin
        for share, marker, found in ((68, "o", by_bin.coverage_68), (95, "s", by_bin.coverage_95)):
            axes.plot(entry.k_h_mpc, found, marker=marker, c=styles[name][0], label=f"{share}%")
            axes.axhline(share / 100, c="0.3", lw=0.8, ls="--")
        axes.set(title=f"{name}, {entry.coverage.realisations} realisations", ylim=(-0.03, 1.03))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        k_axis(axes)
        parts.append({"model": name, "k_h_mpc": entry.k_h_mpc, **vars(by_bin)})
    label_edges(grid, K_LABEL, "intervals that hold the truth")
    legend_above(figure, grid[0])
    return Exhibit(stack(parts), figure)


def null_distribution(validation: Mapping[str, ModelValidation], summary: Conclusion) -> Exhibit:
    """Plot a histogram of each model's gain in ln Z from a 21-cm component, with no signal."""
    (figure, grid), parts = panels(len(validation), width=3.6), []
    styles = model_styles(validation)
    gains = {name: each.null.null_delta_log_z_21 for name, each in validation.items() if each.null}
    edges = np.histogram_bin_edges(np.concatenate([[DETECTION_NATS], *gains.values()]), 25)
    for axes, name in zip(grid, gains, strict=True):
        axes.hist(gains[name], edges.tolist(), color=styles[name][0])
        axes.axvline(DETECTION_NATS, c="0.2", ls="--", lw=1, label="threshold of a detection")
        axes.set_title(f"{name}: the data give {summary.models[name].delta_log_z_21:+.1f}")
        axes.locator_params("y", integer=True)
        parts.append({"model": name, "null_delta_log_z_21": gains[name]})
    label_edges(grid, r"$\Delta \ln Z_{21}$ with no signal [nats]", "realisations")
    legend_above(figure, grid[0])
    return Exhibit(stack(parts), figure)
