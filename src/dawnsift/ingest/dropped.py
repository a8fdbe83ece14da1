"""The account of what a cube leaves out of a user's data, and why."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from dawnsift.core.cosmology import redshift
from dawnsift.core.cube import Dropped, VisibilityCube
from dawnsift.core.units import Array
from dawnsift.formats import stokes_hdf5
from dawnsift.ingest import channels
from dawnsift.settings.data import Night

MUCH = 0.1  # a run says so if it drops more than this share of the data
LISTED = "listed in data.flagged_mhz"


def with_dropped(
    before: tuple[Dropped, ...], night: str, reason: str, share_of_rest: float, which: str = ""
) -> tuple[Dropped, ...]:
    """One night's account, after a further step has dropped a share of what was left."""
    rest = 1 - sum(each.share for each in before)
    step = Dropped(night, reason, float(share_of_rest * rest), which)
    return (*before, step) if step.share > 1e-9 else before


def listed_channels(
    before: tuple[Dropped, ...], freq_hz: Array, data: Night, night: str
) -> tuple[Dropped, ...]:
    """The same, after the channels that the `data` settings flag have gone."""
    in_band = max(channels.in_band(freq_hz, data).sum(), 1)
    return with_dropped(before, night, LISTED, 1 - channels.wanted(freq_hz, data).sum() / in_band)


def flagged_visibilities(copies: Sequence[str], night: str) -> tuple[Dropped, ...]:
    """The account of a night's visibilities, from their working copies."""
    counts = np.zeros(3)
    for path in copies:
        with stokes_hdf5.opened(path) as file:
            counts += [file.attrs[name] for name in ("read", "listed", "kept")]
    read, listed, kept = counts
    dropped = with_dropped((), night, LISTED, listed / max(read, 1))
    return with_dropped(
        dropped, night, "flagged in the visibilities", 1 - kept / max(read - listed, 1)
    )


def warning(dropped: Sequence[Dropped]) -> str | None:
    """A sentence on how much was dropped and why, if that is much."""
    shares: Counter[str] = Counter()
    for each in dropped:
        shares[each.reason] += each.share  # type: ignore[assignment]
    if shares.total() <= MUCH:
        return None
    reasons = "; ".join(f"{share:.1%} {reason}" for reason, share in shares.most_common())
    return f"{shares.total():.0%} of the data were dropped: {reasons}."


def describe_cube(cube: VisibilityCube) -> dict[str, object]:
    """What a run's summary says of the cube that was fitted."""
    return {
        "redshift": redshift(cube.freq_hz[[0, -1]].mean()),
        "nights": cube.nights and cube.nights.names,
        "noise_error": cube.noise_error,
        "dropped": {
            "share": sum(each.share for each in cube.dropped),
            "warning": warning(cube.dropped),
            "parts": [asdict(each) for each in cube.dropped],
        },
    }
