"""Figures 9 and 10 of Breitman et al., and the reionisation history."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dawnsift.core.result import Result
from dawnsift.inference.problem import Problem
from dawnsift.inference.summary import InferenceSummary
from dawnsift.report.corner import corner_axes, draw_corner, span
from dawnsift.report.exhibit import Exhibit, stack
from dawnsift.report.style import DELTA2_LABEL, label_edges, legend_above, panels, plain_log_ticks

STYLES = {
    "all_modes": ("all modes", "#E69F00"),
    "mu_cut": ("μ cut", "#0072B2"),
    "denoised": ("μ cut, denoised", "k"),
}
DATA_COLOUR = "#CC79A7"
REALISATIONS = 8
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


def footprints(problems: list[Problem]) -> Exhibit:
    """Plot the 21-cm data at up to three redshifts, with what each variant would observe.

    The curves are one astrophysical model, simulated from several initial conditions. There is one
    of the `problems` for each variant of the likelihood.
    """
    data, scatter = problems[0].data, problems[0].scatter
    if data is None or scatter is None:
        return Exhibit(stack([{"Nothing to show": "The 21-cm likelihood is switched off."}]))
    shown = np.unique(data.z)[::-2][:3][::-1]
    figure, grid = panels(len(shown), height=3.1, sharey=False)
    sigma, simulated = np.sqrt(np.diag(data.covariance)), scatter.delta2[~scatter.failed]
    columns = {"redshift": data.z, "k_mpc": data.k, "data_mk2": data.delta2, "sigma_mk2": sigma}
    for problem in problems:
        spectra, _ = problem.observe(simulated[:REALISATIONS])
        columns |= {f"{problem.variant}_{n}_mk2": each for n, each in enumerate(spectra)}
        label, colour = STYLES[problem.variant]
        for axes, z in zip(grid, shown, strict=True):
            own = data.z == z
            line: dict[str, Any] = {"c": colour, "lw": 0.8, "alpha": 0.6, "marker": ".", "ms": 2}
            axes.plot(data.k[own], spectra[:, own].T, **line)[0].set_label(label)
    for axes, z in zip(grid, shown, strict=True):
        own = data.z == z
        points = data.k[own], data.delta2[own], sigma[own]
        axes.errorbar(
            *points, uplims=data.is_limit[own], fmt="o", ms=5, c=DATA_COLOUR, zorder=5, label="data"
        )
        axes.set(xscale="log", title=f"z = {z:.1f}", ylim=(0, None))
        plain_log_ticks(axes.xaxis)
    label_edges(grid, "$k$ [1/Mpc]", DELTA2_LABEL)
    legend_above(figure, grid[0])
    return Exhibit(stack([columns]), figure)


def posteriors(fits: dict[str, Result], summary: InferenceSummary) -> Exhibit:
    """Draw a corner plot of each variant's posterior, with the 95% region of each pair."""
    parameters = summary.inference["denoised"]
    truth = np.array([entry.truth for entry in parameters.values()], float)
    seen = np.vstack([truth, *map(span, fits.values())])
    ends = np.array([np.nanmin(seen, axis=0), np.nanmax(seen, axis=0)])
    ends += np.ptp(ends, axis=0) * np.array([[-0.04], [0.04]])
    figure = corner_axes([LABELS[name] for name in parameters], ends, panel=1.9)
    for variant, fit in fits.items():
        draw_corner(figure, fit, STYLES[variant][1], [0.95], filled=False)
    keys = [Line2D([], [], c=colour, label=label) for label, colour in STYLES.values()]
    if np.isfinite(truth).all():
        keys.append(Line2D([], [], c=DATA_COLOUR, label="truth"))
        for axes, row, column in zip(figure.axes, *np.tril_indices(len(truth)), strict=True):
            axes.axvline(truth[column], c=DATA_COLOUR, lw=1)
            if row != column:
                axes.axhline(truth[row], c=DATA_COLOUR, lw=1)
    figure.legend(handles=keys, loc="upper right", ncols=len(keys), columnspacing=1, handlelength=1)
    rows = (
        {"variant": variant, "parameter": name, **vars(entry)}
        for variant, entries in summary.inference.items()
        for name, entry in entries.items()
    )
    return Exhibit(stack(rows), figure)


def histories(summary: InferenceSummary) -> Exhibit:
    """Plot the neutral fraction against redshift for each variant, with its 68% interval."""
    figure, parts = Figure((6, 4.2)), []
    axes = figure.subplots()
    for variant, details in summary.inference_details.variants.items():
        (label, colour), history = STYLES[variant], details.implied.history
        band = history.z, history.lower_68, history.upper_68
        axes.fill_between(*band, color=colour, alpha=0.25, lw=0)
        axes.plot(history.z, history.median, c=colour, label=label)
        parts.append({"variant": variant, "z": history.z, **vars(history)})
    axes.set(xlabel="redshift", ylabel="neutral fraction", ylim=(0, 1.02))
    legend_above(figure, axes)
    return Exhibit(stack(parts), figure)
