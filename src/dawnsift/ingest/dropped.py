"""The account of what a cube leaves out of a user's data, and why."""

from collections.abc import Sequence

import numpy as np

from dawnsift.core.cube import Dropped
from dawnsift.core.units import Array
from dawnsift.formats import stokes_hdf5
from dawnsift.ingest import channels
from dawnsift.settings.data import Night

LISTED = "listed in data.flagged_mhz"


def with_dropped(
    before: tuple[Dropped, ...], night: str, reason: str, share_of_rest: float, which: str = ""
) -> tuple[Dropped, ...]:
    """Add a step to the record of what one night has lost, unless its share is negligible.

    `share_of_rest` is the fraction that this step drops of what the steps `before` it left.
    """
    rest = 1 - sum(each.share for each in before)
    step = Dropped(night, reason, float(share_of_rest * rest), which)
    return (*before, step) if step.share > 1e-9 else before


def listed_channels(
    before: tuple[Dropped, ...], freq_hz: Array, data: Night, night: str
) -> tuple[Dropped, ...]:
    """Add the channels in `data.flagged_mhz` to the record of what one night has lost."""
    in_band = max(channels.in_band(freq_hz, data).sum(), 1)
    return with_dropped(before, night, LISTED, 1 - channels.wanted(freq_hz, data).sum() / in_band)


def flagged_visibilities(copies: Sequence[str], night: str) -> tuple[Dropped, ...]:
    """The record of what one night's visibilities lost to flags, read from their working copies."""
    counts = np.zeros(3)
    for path in copies:
        with stokes_hdf5.opened(path) as file:
            counts += [file.attrs[name] for name in ("read", "listed", "kept")]
    read, listed, kept = counts
    dropped = with_dropped((), night, LISTED, listed / max(read, 1))
    return with_dropped(
        dropped, night, "flagged in the visibilities", 1 - kept / max(read - listed, 1)
    )
