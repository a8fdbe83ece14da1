"""Posteriors: each parameter's marginal, and the credible regions of each pair."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.ndimage import gaussian_filter, map_coordinates

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.formats.chains import quantiles
from dawnsift.report.exhibit import Exhibit, stack
from dawnsift.report.style import unmanaged

BINS, SMOOTHING = 40, 2.2  # the second in bins
PANEL_INCHES, MARGIN_INCHES = 1.3, 1.15
SYMBOLS = {
    "log10_length_mhz": r"$\log_{10} l$ [MHz]",
    "log10_length_index": r"$\log_{10} \alpha_l$",
    "log10_delay_us": r"$\log_{10} \tau$ [µs]",
    "log10_incoherent_share": r"$\log_{10} f_{\rm inc}$",
    "log10_scale": r"$\log_{10} \alpha_n$",
    "log10_variance": r"$\log_{10} \sigma^2$",
    "variance_index": r"$\alpha^{\rm var}$",
    "length_mhz": "$l$ [MHz]",
    "length_index": r"$\alpha^l$",
    "wedge_angle_rad": r"$\theta$ [rad]",
    "wedge_buffer_us": "$C$ [µs]",
    "x1": "$x_1$",
    "x2": "$x_2$",
    "scale": r"$\alpha_n$",
}


def span(fit: Result) -> Array:
    """The range [low or high, parameter] that leaves out 0.05% of a posterior at each end."""
    return np.quantile(
        fit.samples, [5e-4, 1 - 5e-4], 0, weights=fit.weights, method="inverted_cdf"
    ) + np.array([[-1e-9], [1e-9]])


def density(
    samples: Array, weights: Array, ends: Array, masses: Sequence[float] = ()
) -> tuple[Array, Array, Array]:
    """Estimate a posterior's density as a smoothed histogram, with its contour levels.

    The levels are set by counting samples, so the smoothing does not widen a region.

    Parameters
    ----------
    samples : array [sample, axis]
    weights : array [sample]
    ends : array [low or high, axis]
        The range of the histogram.
    masses : sequence of float
        The probabilities that the contours should enclose.

    Returns
    -------
    centres : array [axis, bin]
    smooth : array [bin, ...]
        The smoothed sums of the weights, with one dimension for each axis.
    levels : array [mass]
        The values of `smooth` that enclose the `masses`.
    """
    counts, _ = np.histogramdd(samples, BINS, ends.T.tolist(), weights=weights)
    smooth, step = gaussian_filter(counts, SMOOTHING), np.ptp(ends, axis=0) / BINS
    at_samples = map_coordinates(
        smooth, ((samples - ends[0]) / step - 0.5).T, order=1, mode="nearest"
    )
    levels = np.quantile(at_samples, 1 - np.array(masses), weights=weights, method="inverted_cdf")
    return (ends[0] + step * (np.arange(BINS)[:, None] + 0.5)).T, smooth, levels


def corner_axes(labels: Sequence[str], ends: Array, panel: float = PANEL_INCHES) -> Figure:
    """Make the empty panels of a corner plot: the lower triangle, row by row.

    `ends` [low or high, parameter] are the axes' limits, and `panel` is the least side of a panel
    in inches. They are placed directly, which is quick for many parameters.
    """
    size = len(labels)
    panel = max(panel, 3.6 / size)
    width, height = MARGIN_INCHES + panel * size + 0.2, MARGIN_INCHES + panel * size + 0.75
    figure = unmanaged(width, height)
    for row, column in zip(*np.tril_indices(size), strict=True):
        left, bottom = MARGIN_INCHES + panel * column, MARGIN_INCHES + panel * (size - 1 - row)
        side = panel - 0.06
        axes = figure.add_axes((left / width, (bottom + 0.3) / height, side / width, side / height))
        axes.set_xlim(*ends[:, column])
        if row != column:
            axes.set_ylim(*ends[:, row])
        for axis, index, named in (
            (axes.xaxis, column, row == size - 1),
            (axes.yaxis, row, column == 0 and row > 0),
        ):
            low, high = ends[:, index] + np.ptp(ends[:, index]) * np.array([0.07, -0.07])
            ticks = np.round(MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high), 12) + 0
            ticks = ticks[(low <= ticks) & (ticks <= high) & named]
            texts = [f"{tick:g}".replace("-", "\N{MINUS SIGN}") for tick in ticks]
            axis.set_ticks(ticks, texts, rotation=45 * (axis is axes.xaxis), size=8)
            if named:
                axis.set_label_text(labels[index], size=9)
                shift = -0.55 / side
                axis.set_label_coords(*((0.5, shift) if axis is axes.xaxis else (shift, 0.5)))
    return figure


def draw_corner(
    figure: Figure, fit: Result, colour: str, masses: Sequence[float], filled: bool
) -> None:
    """Draw one posterior on a figure from `corner_axes`.

    `masses` are the probabilities that the contours enclose, in descending order.
    """
    ends, pairs = span(fit), zip(*np.tril_indices(fit.samples.shape[1]), strict=True)
    for axes, (row, column) in zip(figure.axes, pairs, strict=True):
        chosen = [column] if row == column else [column, row]
        centres, smooth, levels = density(
            fit.samples[:, chosen], fit.weights, ends[:, chosen], masses
        )
        if row == column:
            axes.plot(centres[0], smooth / smooth.max(), c=colour, lw=1.2)
            axes.set_ylim(0, 1.1)
            continue
        levels = np.unique(levels)
        for level in levels if filled else []:
            axes.contourf(*centres, smooth.T, [level, np.inf], colors=colour, alpha=0.3)
        axes.contour(*centres, smooth.T, levels, colors=colour, linewidths=0.7 if filled else 1.2)


def model_posterior(name: str, fit: Result, parameters: Sequence[str], colour: str) -> Exhibit:
    """Draw the corner plot of one model's posterior (Figures B1 to B5 of Liu et al.).

    `parameters` names the columns of the samples, as `Model.names` does. The table has each one's
    median and 68% interval, and their correlations.
    """
    split = [each.rsplit(".", 1) for each in parameters]
    figure = corner_axes([f"{part}\n{SYMBOLS.get(key, key)}" for part, key in split], span(fit))
    draw_corner(figure, fit, colour, (0.95, 0.68), filled=True)
    bands = quantiles(fit.samples, fit.weights)
    for index, (low, median, high) in enumerate(bands.T):
        axes = figure.axes[index * (index + 3) // 2]
        axes.vlines([low, median, high], 0, 1.1, "0.3", "--", lw=[0.5, 0.9, 0.5])
        digits = max(0, 1 - int(np.floor(np.log10(max((high - low) / 2, 1e-6)))))
        middle, above, below = (f"{v:.{digits}f}" for v in (median, high - median, median - low))
        axes.set_title(f"${middle}^{{+{above}}}_{{-{below}}}$", size=8, y=1)
    figure.text(0.97, 0.97, name, ha="right", va="top", size=14, color=colour)
    correlation = np.atleast_2d(np.cov(fit.samples.T, aweights=fit.weights))
    correlation /= np.sqrt(np.outer(*[np.diag(correlation)] * 2))
    columns = dict(zip(("lower_68", "median", "upper_68"), bands, strict=True))
    columns |= {
        f"correlation.{each}": row for each, row in zip(parameters, correlation, strict=True)
    }
    return Exhibit(stack([{"parameter": parameters, **columns}]), figure)
