"""What all figures share."""

import math
from collections.abc import Iterable

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from dawnsift.core.seeds import digest
from dawnsift.core.units import Array

# From the palettes of Okabe and Ito and of Tol, which colour-blind readers can tell apart.
MODEL_STYLES = {
    "wedge": ("#0072B2", "o"),
    "alpha_noise": ("#E69F00", "s"),
    "alpha_varl": ("#CC79A7", "D"),
    "analytic": ("#D55E00", "P"),
    "unibaseline": ("#009E73", "X"),
    "layered": ("#332288", "h"),
}
OTHER_STYLES = (
    ("#56B4E9", "p"),
    ("#882255", "d"),
    ("#999933", "<"),
    ("#117733", ">"),
    ("#777777", "*"),
)
K_LABEL = "$k$ [$h$/Mpc]"
DELTA2_LABEL = r"$\Delta^2$ [mK$^2$]"


def use_style() -> None:
    """Replace the user's own settings, so that figures are the same everywhere."""
    own = {
        "axes.titlesize": 10,
        "figure.constrained_layout.use": True,
        "legend.fontsize": 9,
        "legend.frameon": False,
        "pdf.fonttype": 42,  # journals refuse Type 3
        "savefig.dpi": 150,
        "xtick.labelsize": 9,
        "ytick.labelsize": 9,
    }
    matplotlib.style.use(["default", own])


def model_styles(models: Iterable[str]) -> dict[str, tuple[str, str]]:
    """A colour and a marker for each model, by its name.

    The shipped models have fixed styles. That of a user's model follows from its name, unless
    another model has taken it.
    """
    styles, free = dict(MODEL_STYLES), list[tuple[str, str]]()
    for name in sorted(set(models) - set(styles)):
        free = free or list(OTHER_STYLES)
        first = int(digest(name), 16) % len(OTHER_STYLES)
        styles[name] = next(each for each in (OTHER_STYLES * 2)[first:] if each in free)
        free.remove(styles[name])
    return styles


def plain_log_ticks(axis: Axis) -> None:
    """Label a logarithmic axis of few decades at 1, 2 and 5."""
    axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def k_axis(axes: Axes) -> None:
    """Make the x axis a logarithmic one of k in h/Mpc."""
    axes.set(xscale="log", xlabel=K_LABEL)
    plain_log_ticks(axes.xaxis)


def mark_bins(
    axes: Axes, k: Array, values: Array, measured: Array, colour: str, size: float = 6
) -> None:
    """Plot `values` against `k`, with filled markers where `measured` and open ones elsewhere.

    All three arrays are [k bin].
    """
    k, measured = np.asarray(k), np.asarray(measured, bool)
    for bins, face, label in ((measured, colour, "measured"), (~measured, "w", "inferred")):
        axes.plot(k[bins], values[bins], "o", c=colour, mfc=face, ms=size, label=label)


def unmanaged(width: float, height: float) -> Figure:
    """A figure of this size in inches with no automatic layout, so its parts stay where put."""
    return Figure((width, height), layout="none")  # type: ignore[arg-type]


def panels(
    count: int, width: float = 3.2, height: float = 2.7, sharey: bool = True
) -> tuple[Figure, list[Axes]]:
    """Make a figure of `count` panels that share an x scale, in rows of up to three.

    `width` and `height` are those of one panel, in inches.
    """
    columns = 2 if count == 4 else min(3, count)
    rows = math.ceil(count / columns)
    figure = Figure((width * columns + 1.2, height * rows + 0.9))
    grid = figure.subplots(rows, columns, sharex=True, sharey=sharey, squeeze=False).ravel()
    for axes in grid[count:]:
        axes.remove()
    for axes in grid[count - columns : count]:
        axes.tick_params(labelbottom=True)
    return figure, list(grid[:count])


def label_edges(grid: list[Axes], xlabel: str, ylabel: str) -> None:
    """Name the axes of those `panels` that show their ticks."""
    for axes in grid:
        axes.set_xlabel(xlabel * axes.xaxis.get_tick_params()["labelbottom"])
        axes.set_ylabel(ylabel * axes.yaxis.get_tick_params()["labelleft"])


def legend_above(figure: Figure, *sources: Axes) -> None:
    """Add one legend above a figure, with each label of the `sources` panels once."""
    entries = {
        label: handle
        for axes in sources
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    widest = 0.75 + 0.075 * max(map(len, entries))
    rows = math.ceil(len(entries) / max(1, figure.get_figwidth() // widest))
    columns = math.ceil(len(entries) / rows)
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns)
