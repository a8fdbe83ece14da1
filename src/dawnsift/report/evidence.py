"""The models side by side: Figures 8, 11 and 12 of Liu et al."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from dawnsift.core.units import Array
from dawnsift.gpr.summary import Conclusion
from dawnsift.report.exhibit import Exhibit, stack
from dawnsift.report.style import legend_above, model_styles

LINEAR_NATS = 10  # an axis that reaches past ten times this is logarithmic beyond it


def _column(models: Mapping[str, object], key: str) -> Array:
    return np.array([getattr(model, key) for model in models.values()], float)


def _nats_axis(axes: Axes, values: Array, label: str) -> None:
    sizes = np.abs(values[values != 0])
    if sizes.size and sizes.max() > 10 * max(LINEAR_NATS, sizes.min()):
        axes.set_xscale("symlog", linthresh=LINEAR_NATS)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.set_xlabel(f"{label} [nats]")
    axes.margins(x=0.08)


def _bars(
    axes: Axes, models: Mapping[str, object], values: Array, label: str, texts: list[str]
) -> None:
    """A bar for each model, with its name on the left and its text on the right."""
    styles, rows = model_styles(models), np.arange(len(models))
    axes.axvline(0, c="0.2", ls="--", lw=0.8)
    for row, name, value in zip(rows, models, values, strict=True):
        colour, marker = styles[name]
        axes.plot([0, value], [row, row], c=colour, lw=2.5, marker=marker, ms=9, markevery=[1])
    axes.set(yticks=rows, yticklabels=list(models), ylim=(len(rows) - 0.4, -0.6))
    side = axes.secondary_yaxis("right")
    side.set_ticks(rows, [text.replace("-", "\N{MINUS SIGN}") for text in texts])
    side.tick_params(length=0)
    _nats_axis(axes, values, label)


def comparison(summary: Conclusion) -> Exhibit:
    """Plot each model's evidence, its Bayes factor, and its gain from the 21-cm component.

    Bayes factors are against `wedge`, as the paper's are, or else against the best model.
    """
    models = summary.models
    reference = "wedge" if "wedge" in models else summary.best_model
    keys = ("log_z", "log_z_err", "log_z_no21", "log_z_no21_err", "delta_log_z_21")
    numbers = {key: _column(models, key) for key in keys}
    log_z, no_signal, gain = (numbers[key] for key in ("log_z", "log_z_no21", "delta_log_z_21"))
    factor, top = log_z - models[reference].log_z, log_z.max()
    shown = {
        "Evidence": (log_z - top, log_z, r"$\ln Z_M - \ln Z_{\rm best}$"),
        "Evidence with no 21-cm component": (
            no_signal - top,
            no_signal,
            r"$\ln Z_N - \ln Z_{\rm best}$",
        ),
        f"Bayes factor against {reference}": (factor, factor, r"$\Delta \ln Z_M$"),
        "Gain from the 21-cm component": (gain, gain, r"$\Delta \ln Z_{21} = \ln Z_M - \ln Z_N$"),
    }
    figure = Figure((9.5, 2.4 + 0.55 * len(models)))
    for axes, (title, (bars, values, label)) in zip(
        figure.subplots(2, 2, sharey=True, gridspec_kw={"hspace": 0.08, "wspace": 0.06}).ravel(),
        shown.items(),
        strict=True,
    ):
        _bars(axes, models, bars, label, [f"{value:,.1f}" for value in values])
        axes.set_title(title)
    table = stack([{"model": list(models), **numbers, f"delta_log_z_{reference}": factor}])
    return Exhibit(table, figure)


def metrics(summary: Conclusion) -> Exhibit:
    """Plot the models' RMSE, RMS z-score and evidence against one another.

    Better models lie towards the top right.
    """
    models, figure = summary.models, Figure((10.5, 3.8))
    keys = ("rmse_mk2", "rms_z", "rms_z_paper", "log_z", "log_bayes_factor")
    numbers, styles = {key: _column(models, key) for key in keys}, model_styles(models)
    labels = {"rmse_mk2": "RMSE [mK$^2$]", "rms_z": r"RMS $z$-score [$\sigma$]"}
    pairs = ("rmse_mk2", "rms_z"), ("log_bayes_factor", "rmse_mk2"), ("log_bayes_factor", "rms_z")
    for axes, (x, y) in zip(figure.subplots(1, 3), pairs, strict=True):
        for name, model in models.items():
            colour, marker = styles[name]
            axes.plot(
                getattr(model, x),
                getattr(model, y),
                marker,
                c=colour,
                ms=10,
                mfc="none",
                mew=1.6,
                label=name,
            )
        axes.set(ylabel=labels[y], ylim=(1.1 * numbers[y].max(), 0))
        if x in labels:
            axes.set(xlabel=labels[x], xlim=(1.1 * numbers[x].max(), 0))
        else:
            _nats_axis(axes, np.r_[numbers[x], 1], r"$\ln Z_M - \ln Z_{\rm best}$")
    legend_above(figure, axes)
    return Exhibit(stack([{"model": list(models), **numbers}]), figure)


def null_test(summary: Conclusion) -> Exhibit:
    """Plot ln Z of each no-signal model less that of its model, on the null data."""
    nulls = {name: model.null for name, model in summary.models.items()}
    numbers = {key: _column(nulls, key) for key in ("delta_log_z", "delta_log_z_err")}
    texts = [
        f"{null.delta_log_z:+.2f} ± {null.delta_log_z_err:.2f}, {null.verdict}"
        for null in nulls.values()
    ]
    figure = Figure((6.6, 1.3 + 0.35 * len(nulls)))
    label = r"$\Delta \ln Z_{\rm null} = \ln Z'_N - \ln Z'_M$"
    _bars(figure.subplots(), nulls, numbers["delta_log_z"], label, texts)
    verdicts = [null.verdict for null in nulls.values()]
    return Exhibit(stack([{"model": list(nulls), **numbers, "verdict": verdicts}]), figure)
