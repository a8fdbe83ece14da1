"""What the readers of users' visibilities have in common, and Stokes parameters from it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from dawnsift.core.coordinates import Direction
from dawnsift.core.units import EARTH_RAD_S, Array
from dawnsift.errors import InputError

BLOCK_VALUES = 2**22  # correlations that are read at once
BLOCK_ROWS = 2**19
SAMPLED_ROWS = 2**17
# The sums of correlations that give each parameter, the preferred first.
SUMS: dict[str, list[dict[str, complex]]] = {
    "I": [
        {"I": 1},
        {"XX": 0.5, "YY": 0.5},
        {"RR": 0.5, "LL": 0.5},
        {"XX": 1},
        {"YY": 1},
        {"RR": 1},
        {"LL": 1},
    ],
    "V": [{"V": 1}, {"XY": -0.5j, "YX": 0.5j}, {"RR": 0.5, "LL": -0.5}],
}


@dataclass(frozen=True)
class Window:
    """A spectral window: its frequencies [channel] and its correlations, in the file's order."""

    number: int
    freq_hz: Array
    correlations: list[str]


@dataclass(frozen=True)
class Rows:
    """Some rows of a visibility file, each of which is one baseline at one time.

    A point source has the phase +2 pi (ul + vm + w(n - 1)), as WSClean reads it.

    Attributes
    ----------
    uvw : array [row, 3]
        In metres.
    time_s : array [row]
        Counted from MJD 0.
    first, second : int array [row]
        The numbers of the two antennas.
    data : complex array [row, channel, correlation]
        In the file's own unit.
    weight, flag : array [row, channel, correlation]
        The file's weights, whose scale is arbitrary, and its flags, which are true for bad data.
    """

    uvw: Array  # [row, 3] in metres
    time_s: Array  # from MJD 0
    first: Array  # the two antennas
    second: Array
    data: Array  # [row, channel, correlation]
    weight: Array  # the same
    flag: Array


@dataclass(frozen=True)
class Pointing:
    """Where a telescope looks. One that `drifts` is fixed to the ground, and does not track.

    `centre` is a right ascension and a declination, in radians.
    """

    centre: Direction  # in J2000 or, if it drifts, the direction that it would have at MJD 0
    drifts: bool = False
    phased: bool = True  # whether a source at the centre has no phase

    def sidereal(self, time_s: Array) -> Array:
        """The sidereal angle in radians, which turns with the Earth, at times counted from MJD 0.

        For a drift scan it is the right ascension of the beam's centre.
        """
        return np.asarray((self.centre[0] + EARTH_RAD_S * time_s) % (2 * np.pi))


class VisibilityFile(Protocol):
    """What every reader of a user's visibility file offers, whatever the format."""

    path: str | Path
    windows: list[Window]
    rows: int
    unit: str  # as the file gives it; empty if it does not
    pol_convention: str | None  # "sum" if I is XX + YY, "avg" if it is their mean, or else unknown

    @property
    def pointing(self) -> Pointing:
        """Where the telescope looks.

        Raises
        ------
        InputError
            If the file is neither a drift scan nor a track of a J2000 direction.
        """

    def sampled_uvw(self) -> Array:
        """The baselines [row, 3] in metres of about `SAMPLED_ROWS` rows from all over the file."""

    def read(self, window: Window, rows: slice, channels: slice) -> Rows | None:
        """Read some channels of a range of rows, keeping the rows of this window and field.

        The field is the one chosen when the file was opened. Returns None if no row is left.
        """


def blocks(file: VisibilityFile, window: Window) -> list[slice]:
    """Split a file's rows into slices that are small enough to read at once."""
    values = len(window.freq_hz) * len(window.correlations)
    step = int(np.clip(BLOCK_VALUES // values, 1, BLOCK_ROWS))
    return [slice(start, min(start + step, file.rows)) for start in range(0, file.rows, step)]


def choose_field(names: dict[int, str], wanted: str | int | None, path: str | Path) -> int:
    """The number of the field that `wanted`, the setting `data.field`, names or numbers.

    `names` holds the name of each field that the file has rows of, by number. If there is only one,
    `wanted` may be None. An `InputError` is raised unless exactly one field matches.
    """
    found = [number for number, name in names.items() if wanted in (None, number, name)]
    if len(found) != 1:
        listed = ", ".join(f"{number} ({name})" for number, name in names.items())
        raise InputError(f"{path} has the fields {listed}. Set data.field to one of them.")
    return found[0]


def terms(file: VisibilityFile, window: Window, parameter: str) -> dict[int, complex]:
    """The factors that make Stokes I or V from a window's correlations, by correlation index."""
    for factors in SUMS[parameter]:
        if set(factors) <= set(window.correlations):
            scale = 2 if file.pol_convention == "sum" and parameter not in factors else 1
            return {window.correlations.index(name): scale * c for name, c in factors.items()}
    raise InputError(
        f"{file.path} has the correlations {', '.join(window.correlations)}, which do not give "
        f"Stokes {parameter}."
    )


def stokes(rows: Rows, factors: dict[int, complex]) -> tuple[Array, Array]:
    """Combine the correlations of some rows into one Stokes parameter, with factors from `terms`.

    One flagged correlation flags the sum, which would otherwise hold Stokes Q. So does a value that
    is not finite, or exactly zero, as in what a correlator or simulator left unfilled.

    Returns
    -------
    values : complex array [row, channel]
        In the file's own unit, and zero where flagged.
    weight : array [row, channel]
        The inverse variance, on the scale of the file's weights, and zero where flagged.
    """
    total = np.zeros(rows.data.shape[:2], np.complex64)
    variance, good = np.zeros(total.shape, np.float32), np.ones(total.shape, bool)
    with np.errstate(all="ignore"):
        for number, factor in factors.items():
            data, weight = rows.data[..., number], rows.weight[..., number]
            good &= ~rows.flag[..., number] & (weight > 0) & (data != 0)
            total += factor * data
            variance += abs(factor) ** 2 / weight
        weight = 1 / variance
        good &= np.isfinite(total) & np.isfinite(weight)
    return np.where(good, total, 0), np.where(good, weight, 0)
