"""Figures 9 and 10 of Breitman et al., and the reionisation history."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.stats import gaussian_kde

from dawnsift.inference.problem import Problem
from dawnsift.plots.style import DELTA2_LABEL
from dawnsift.sampling.result import Result

STYLES = {
    "all_modes": ("all modes", "#E69F00"),
    "mu_cut": (r"$\mu$ cut", "#0072B2"),
    "denoised": (r"$\mu$ cut, denoised", "k"),
}
DATA_COLOUR = "#CC79A7"
LABELS = {
    "log_f_star": r"$\log_{10} f_{*,10}$",
    "alpha_star": r"$\alpha_*$",
    "log_f_esc": r"$\log_{10} f_{\rm esc,10}$",
    "alpha_esc": r"$\alpha_{\rm esc}$",
    "log_m_turn": r"$\log_{10} M_{\rm turn}$ [$M_\odot$]",
    "t_star": "$t_*$",
    "log_l_x": r"$\log_{10} L_X$/SFR [erg yr/s/$M_\odot$]",
    "e0_ev": "$E_0$ [eV]",
}
LEGEND = [Line2D([], [], color=shade, label=label) for label, shade in STYLES.values()]


def footprints(problems: list[Problem]) -> Figure:
    """The data at up to three redshifts, and each variant of one model on several initial conditions."""
    figure, data = Figure((10, 3.8), layout="constrained"), problems[0].data
    if data is None:
        figure.text(0.5, 0.5, "The 21-cm likelihood is switched off.", ha="center")
        return figure
    shown = np.unique(data.z)[::-1][::2][:3][::-1]
    panels = figure.subplots(1, len(shown), squeeze=False)[0]
    for problem in problems:
        if problem.scatter is not None:
            spectra, _ = problem.observe(problem.scatter.delta2[~problem.scatter.failed][:8])
            for axes, z in zip(panels, shown, strict=True):
                axes.plot(
                    data.k[data.z == z],
                    spectra[:, data.z == z].T,
                    color=STYLES[problem.variant][1],
                    lw=0.8,
                    alpha=0.6,
                    marker=".",
                    ms=2,
                )
    for axes, z in zip(panels, shown, strict=True):
        own, sigma = data.z == z, np.sqrt(np.diag(data.covariance))
        axes.errorbar(
            data.k[own],
            data.delta2[own],
            sigma[own],
            uplims=data.is_limit[own],
            fmt="o",
            color=DATA_COLOUR,
            zorder=5,
        )
        axes.set(xlabel="$k$ [1/Mpc]", ylabel=DELTA2_LABEL, title=f"z = {z:.1f}", ylim=(0, None))
    figure.legend(
        handles=[*LEGEND, Line2D([], [], color=DATA_COLOUR, marker="o", ls="", label="data")],
        loc="outside lower center",
        ncols=4,
    )
    return figure


def posteriors(fits: dict[str, Result], summary: dict[str, Any]) -> Figure:
    """Each parameter's marginal, and the 95% region of each pair."""
    parameters = summary["inference"]["denoised"]
    size, rng = len(parameters), np.random.default_rng(0)
    figure = Figure((2.1 * size + 1.8, 2.1 * size + 1.5), layout="constrained")
    grid = figure.subplots(size, size, sharex="col", squeeze=False)
    for variant, fit in fits.items():
        draws, shade = fit.draw(2000, rng), STYLES[variant][1]
        spans = (draws.mean(0) + np.linspace(-4, 4, 50)[:, None] * draws.std(0)).T
        for row, column in zip(*np.tril_indices(size), strict=True):
            if row == column:
                grid[row, row].plot(
                    spans[row], gaussian_kde(draws[:, row])(spans[row]), color=shade
                )
                continue
            density, mesh = (
                gaussian_kde(draws[:, [column, row]].T),
                np.meshgrid(spans[column], spans[row]),
            )
            level = np.quantile(density(density.dataset), 0.05)
            grid[row, column].contour(
                *mesh, density(np.reshape(mesh, (2, -1))).reshape(50, 50), [level], colors=shade
            )
    for index, (name, entry) in enumerate(parameters.items()):
        grid[-1, index].set_xlabel(LABELS[name])
        grid[index, 0].set_ylabel(LABELS[name] if index else "")
        grid[index, index].set_yticks([])
        for axes in grid[index, index + 1 :]:
            axes.set_axis_off()
        if entry["truth"] is not None:
            for axes in grid[index:, index]:
                axes.axvline(entry["truth"], color=DATA_COLOUR)
            for axes in grid[index, :index]:
                axes.axhline(entry["truth"], color=DATA_COLOUR)
    figure.legend(handles=LEGEND, loc="outside lower center", ncols=3)
    return figure


def histories(summary: dict[str, Any]) -> Figure:
    figure = Figure((6, 4), layout="constrained")
    axes = figure.subplots()
    for variant, details in summary["inference_details"]["variants"].items():
        (label, shade), history = STYLES[variant], details["history"]
        axes.fill_between(
            history["z"], history["lower_68"], history["upper_68"], color=shade, alpha=0.25, lw=0
        )
        axes.plot(history["z"], history["median"], color=shade, label=label)
    axes.set(xlabel="redshift", ylabel="neutral fraction (median and 68%)")
    axes.legend()
    return figure
