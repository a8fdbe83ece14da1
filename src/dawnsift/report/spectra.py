"""Power spectra: the run's answer, and Figures 7, 9 and 10 of Liu et al."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from dawnsift.core.units import Array
from dawnsift.gpr.results import ModelSpectrum
from dawnsift.gpr.summary import GprSummary
from dawnsift.report.exhibit import Columns, Exhibit, stack
from dawnsift.report.style import (
    DELTA2_LABEL,
    K_LABEL,
    MODEL_STYLES,
    k_axis,
    label_edges,
    legend_above,
    mark_bins,
    model_styles,
    panels,
    plain_log_ticks,
)
from dawnsift.spectra.power import CubeSpectra

CUBES = {
    "signal": "21-cm signal",
    "observed": "Whole sky, with noise",
    "data": "The data that are fitted",
}


def _draw_truth(axes: Axes, spectrum: ModelSpectrum) -> None:
    if spectrum.truth_mk2 is not None:
        axes.plot(
            spectrum.k_h_mpc,
            spectrum.truth_mk2,
            "k^",
            ms=5.5,
            mec="w",
            mew=0.5,
            label="true signal",
        )


def _draw_noise(axes: Axes, k: Array, summary: GprSummary) -> None:
    axes.plot(k, summary.noise_mk2, "--", c="0.45", lw=1, label="noise")


def draw_spectrum(
    axes: Axes, spectrum: ModelSpectrum, colour: str = MODEL_STYLES["wedge"][0]
) -> None:
    """Draw a model's credible intervals, its median, and the true signal if there is one.

    The axes become Delta^2 in mK^2 against k in h/Mpc, both logarithmic. The bins that the data
    measure have filled markers, and the others have open ones.
    """
    k, median = spectrum.k_h_mpc, spectrum.delta2_mk2
    for label, alpha, lower, upper in (
        ("99.7%", 0.12, spectrum.lower_997, spectrum.upper_997),
        ("95%", 0.2, spectrum.lower_95, spectrum.upper_95),
        ("68%", 0.35, spectrum.lower_68, spectrum.upper_68),
    ):
        axes.fill_between(k, lower, upper, color=colour, alpha=alpha, lw=0, label=label)
    axes.plot(k, median, c=colour, lw=1.2, label="median")
    mark_bins(axes, k, median, spectrum.measured, colour)
    _draw_truth(axes, spectrum)
    axes.set(yscale="log", ylabel=DELTA2_LABEL)
    k_axis(axes)


def _numbers(name: str, spectrum: ModelSpectrum, summary: GprSummary) -> Columns:
    columns = {key: value for key, value in vars(spectrum).items() if np.ndim(value) < 2}
    return {"model": name, **columns, "noise_mk2": summary.noise_mk2}


def answer(summary: GprSummary) -> Exhibit:
    """Plot the run's result: its upper limits, any cross-night power, and any detection.

    The limits are the 95% limit to quote, the model's own, and that of thermal noise alone. The
    recommended model's spectrum is drawn only if it is a detection.
    """
    limits, figure = summary.upper_limits, Figure((6.6, 4.6))
    axes, k, name = figure.subplots(), limits.k_h_mpc, limits.model
    spectrum, (colour, _) = (
        summary.leading.spectrum,
        model_styles(summary.models)[name],
    )
    if summary.detection:
        draw_spectrum(axes, spectrum, colour)
        numbers = _numbers(name, spectrum, summary)
    else:
        _draw_truth(axes, spectrum)
        numbers = {"model": name, "k_h_mpc": k, "truth_mk2": spectrum.truth_mk2}
    bounds = limits.upper_limit_95
    axes.errorbar(
        k, bounds, 0.1 * bounds, uplims=True, fmt="_", ms=12, c=colour, label="95% upper limit"
    )
    own, thermal = limits.model_limit_95, limits.thermal_limit_95
    axes.plot(k, own, ":", c=colour, lw=1.2, label="the model's own limit")
    axes.plot(k, thermal, "-.", c="0.2", lw=1, label="thermal limit")
    _draw_noise(axes, k, summary)
    if shared := summary.cross_night:
        power, sigma = shared.delta2_mk2, shared.sigma_mk2
        shown = np.where(power > sigma, power, np.nan)  # the others reach zero, and so off the axis
        axes.errorbar(k, shown, sigma, fmt="o", ms=3.5, lw=1, c="0.1", label="cross-night power")
        numbers |= {"cross_night_mk2": power, "cross_night_sigma_mk2": sigma}
    axes.set(yscale="log", ylabel=DELTA2_LABEL, title=f"{name}, z = {summary.redshift:.2f}")
    k_axis(axes)
    legend_above(figure, axes)
    numbers |= {"upper_limit_95": bounds, "model_limit_95": own, "thermal_limit_95": thermal}
    numbers |= {"noise_mk2": summary.noise_mk2}
    return Exhibit(stack([numbers]), figure)


def recovered(summary: GprSummary) -> Exhibit:
    """Plot each model's recovered spectrum in a panel, from the highest evidence down."""
    models = summary.models
    (figure, grid), styles = panels(len(models)), model_styles(models)
    for axes, (name, model) in zip(grid, models.items(), strict=True):
        draw_spectrum(axes, model.spectrum, styles[name][0])
        _draw_noise(axes, model.spectrum.k_h_mpc, summary)
        axes.set_title(name)
    label_edges(grid, K_LABEL, DELTA2_LABEL)
    legend_above(figure, grid[0])
    table = stack(_numbers(name, model.spectrum, summary) for name, model in models.items())
    return Exhibit(table, figure)


def residuals(summary: GprSummary) -> Exhibit:
    """Plot each model's distance from the true signal, in mK^2 and as a z-score."""
    figure, styles, parts = Figure((6.6, 6.4)), model_styles(summary.models), []
    upper, lower = figure.subplots(2, sharex=True)
    for name, model in summary.models.items():
        spectrum, (colour, marker) = model.spectrum, styles[name]
        k = spectrum.k_h_mpc
        assert spectrum.truth_mk2 is not None and spectrum.z is not None, "It needs a simulation."
        ends = np.array([spectrum.lower_68, spectrum.delta2_mk2, spectrum.upper_68])
        low, miss, high = ends - spectrum.truth_mk2
        line = {"c": colour, "marker": marker, "ms": 4, "lw": 1.2}
        upper.fill_between(k, low, high, color=colour, alpha=0.15, lw=0)
        upper.plot(k, miss, label=name, **line)
        lower.plot(k, spectrum.z, **line)
        parts.append(
            {"model": name, "k_h_mpc": k, "residual_mk2": miss, "lower_68": low, "upper_68": high}
            | {"z": spectrum.z, "z_paper": spectrum.z_paper}
        )
    upper.axhline(0, c="0.3", ls="--", lw=0.8)
    lower.axhline(1, c="0.3", ls=":", lw=0.8)
    upper.set_ylabel(r"$\Delta^2_{\rm recovered} - \Delta^2_{\rm true}$ [mK$^2$]")
    lower.set(ylabel=r"$z$-score [$\sigma$]", ylim=(0, None))
    k_axis(lower)
    legend_above(figure, upper)
    return Exhibit(stack(parts), figure)


def cylindrical(spectra: Mapping[str, CubeSpectra]) -> Exhibit:
    """Plot the cylindrical power spectrum of each cube, with a colour scale of its own.

    The keys of `spectra` are among those of `CUBES`.
    """
    figure, parts = Figure((3.5 * len(spectra) + 0.6, 4.4)), []
    grid = figure.subplots(1, len(spectra), sharey=True, squeeze=False)[0]
    for axes, (name, each) in zip(grid, spectra.items(), strict=True):
        k_perp, k_par = each.k_perp_h_mpc, each.k_par_h_mpc
        power = each.power_mk2_mpc3_h3
        # A small box leaves the signal no power at high k, which would take up the whole scale.
        scale = LogNorm(max(power.min(), power.max() / 10 ** (5 if name == "signal" else 12)))
        mesh = axes.pcolormesh(k_perp, k_par, power.T, norm=scale, rasterized=True)
        axes.set(xlabel=r"$k_\perp$ [$h$/Mpc]", yscale="log", title=CUBES[name])
        axes.locator_params("x", nbins=4)
        bar = figure.colorbar(mesh, location="bottom", label=r"$P$ [mK$^2$ (Mpc/$h$)$^3$]")
        if np.ptp(np.log10(mesh.get_clim())) < 2:
            plain_log_ticks(bar.long_axis)
        axis = {"k_perp_h_mpc": k_perp[:, None], "k_par_h_mpc": k_par}
        parts.append({"cube": name, **axis, "power_mk2_mpc3_h3": power})
    grid[0].set(ylabel=r"$k_\parallel$ [$h$/Mpc]", ylim=(0.75 * k_par[0], None))
    plain_log_ticks(grid[0].yaxis)
    return Exhibit(stack(parts), figure)
