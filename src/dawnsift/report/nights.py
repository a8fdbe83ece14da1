"""What several nights have in common."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dawnsift.gpr.results import CrossNight
from dawnsift.report.exhibit import Exhibit, stack
from dawnsift.report.style import k_axis

MOST_LABELLED_PAIRS = 10


def coherence(shared: CrossNight) -> Exhibit:
    """Plot each pair of nights' coherence against k, and its mean over k as a matrix."""
    k = shared.k_h_mpc
    values = np.ma.masked_invalid(shared.coherence)
    count, figure, parts = values.shape[1], Figure((9.2, 4.0)), []
    lines, matrix = figure.subplots(1, 2, width_ratios=[1.3, 1])
    pairs = list(zip(*np.triu_indices(count, 1), strict=True))
    few = len(pairs) <= MOST_LABELLED_PAIRS
    for one, other in pairs:
        own, label = values[:, one, other].filled(np.nan), f"{one + 1} and {other + 1}"
        if few:
            lines.plot(k, own, "o-", ms=3, lw=1, label=label)
        else:
            lines.plot(k, own, c="0.3", lw=0.5, alpha=0.3)
        parts.append({"night": one + 1, "other_night": other + 1, "k_h_mpc": k, "coherence": own})
    lines.axhline(0, c="0.3", lw=0.8, ls="--")
    lines.set(ylabel="coherence", ylim=(min(-0.1, values.min() - 0.05), 1.05))
    k_axis(lines)
    if few:
        lines.legend(title="nights", ncols=1 + (len(pairs) > 5))

    means = np.ma.masked_where(np.eye(count), values.mean(axis=0))
    ends = 0.5, count + 0.5
    shown = matrix.imshow(means, origin="lower", extent=(*ends, *ends), vmin=0, vmax=1)
    matrix.set(xlabel="night", ylabel="night", facecolor="0.85")
    for axis in (matrix.xaxis, matrix.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    figure.colorbar(shown, ax=matrix, label="mean coherence")
    return Exhibit(stack(parts), figure)
