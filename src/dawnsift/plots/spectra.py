"""Recovered and cylindrical power spectra."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter

from dawnsift.plots.style import DELTA2_LABEL, K_LABEL, colour
from dawnsift.units import Array


def draw_spectrum(axes: Axes, spectrum: Mapping[str, Any], shade: str = "#0072B2") -> None:
    """One model's `spectrum` of the summary: the median, its bands, and the truth if there is one."""
    k = np.asarray(spectrum["k_h_mpc"])
    for band, alpha in (("95", 0.18), ("68", 0.35)):
        limits = spectrum[f"lower_{band}"], spectrum[f"upper_{band}"]
        axes.fill_between(k, *limits, color=shade, alpha=alpha, lw=0, label=f"{band}%")
    axes.plot(k, spectrum["delta2_mk2"], color=shade, label="recovered")
    if spectrum.get("truth_mk2") is not None:
        axes.plot(k, spectrum["truth_mk2"], "k^", ms=5, label="injected")
    axes.set(xscale="log", yscale="log", xlabel=K_LABEL, ylabel=DELTA2_LABEL)
    axes.set_xticks([t for t in (0.05, 0.1, 0.2, 0.5, 1, 2) if min(k) <= t <= max(k)])
    axes.xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())


def recovered_spectra(summary: dict[str, Any]) -> Figure:
    """A panel for each model, from the highest evidence down."""
    models = summary["models"]
    columns = min(3, len(models))
    rows = math.ceil(len(models) / columns)
    figure = Figure((3.4 * columns + 0.4, 2.9 * rows + 0.5), layout="constrained")
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, (name, model) in zip(panels, models.items(), strict=False):
        draw_spectrum(axes, model["spectrum"], colour(name))
        axes.plot(model["spectrum"]["k_h_mpc"], summary["noise_mk2"], "--", c="0.45", label="noise")
        axes.set_title(f"{name}: ln B = {model['log_bayes_factor']:.1f}", fontsize=10)
        axes.set_ylabel("")
    for axes in panels[::columns]:
        axes.set_ylabel(DELTA2_LABEL)
    for axes in panels[len(models) :]:
        axes.set_axis_off()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure


def cylindrical_spectra(spectra: dict[str, dict[str, Array]]) -> Figure:
    """A panel for each cube, under its title, on one colour scale."""
    figure = Figure((3.1 * len(spectra) + 1, 3.4), layout="constrained")
    panels = figure.subplots(1, len(spectra), sharey=True, squeeze=False)[0]
    everything = np.array([each["power_mk2_mpc3_h3"] for each in spectra.values()])
    scale = LogNorm(np.percentile(everything, 15), everything.max())
    for axes, (title, each) in zip(panels, spectra.items(), strict=True):
        k = each["k_perp_h_mpc"], each["k_par_h_mpc"]
        mesh = axes.pcolormesh(*k, each["power_mk2_mpc3_h3"].T, norm=scale, shading="nearest")
        axes.set(xlabel=r"$k_\perp$ [$h$/Mpc]", yscale="log", title=title)
    panels[0].set_ylabel(r"$k_\parallel$ [$h$/Mpc]")
    figure.colorbar(mesh, ax=panels, label=r"$P$ [mK$^2$ (Mpc/$h$)$^3$]")
    return figure
