"""Joining each night's cube into the one that is fitted. One night takes the same steps."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from dawnsift.core.cube import Nights, VisibilityCube, WeightedCube, warning_about
from dawnsift.core.progress import logger, track
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.ingest import NIGHT_DIFFERENCES, channels, noise, outliers
from dawnsift.ingest.dropped import with_dropped
from dawnsift.ingest.filling import filled
from dawnsift.settings.data import Night

COMPARED_VALUES = 20_000  # of each two nights, to find whether they are the same
SAME_NOISE = 1e-4  # nights whose difference has less of their noise's power are one observation


def _cell_keys(cube: VisibilityCube) -> Array:
    """A row for each cell, which is equal to that cell's row in any other night."""
    if cube.sidereal is not None:
        return np.c_[cube.u, cube.v, cube.sidereal]
    return np.rint(np.c_[cube.v, cube.u] * cube.field) + 0.0


def _placed(cube: VisibilityCube, frame: VisibilityCube) -> tuple[Array, Array]:
    """One night's values and variances on another cube's channels and cells."""
    known = {tuple(key): number for number, key in enumerate(_cell_keys(cube))}
    cells = np.array([known.get(tuple(key), -1) for key in _cell_keys(frame)])
    rows = channels.positions(frame.freq_hz, cube.freq_hz)
    held, place = np.outer(rows >= 0, cells >= 0), np.ix_(rows, cells)
    return np.where(held, cube.data[place], 0), np.where(held, cube.noise_variance[place], np.inf)


class NightStack:
    """Nights on the channels and cells that any of them has. Its methods change it in place.

    Parameters
    ----------
    cubes : sequence of VisibilityCube
        Each night's own. A hole has an infinite variance.
    nights : sequence of dict
        Each night's `data` settings.

    Attributes
    ----------
    values, variance : arrays [night, channel, cell]
        In K and K^2. What a night lacks has an infinite variance.
    """

    def __init__(self, cubes: Sequence[VisibilityCube], nights: Sequence[Night]) -> None:
        self.names = [night.name for night in nights]
        self._accounts = [cube.dropped for cube in cubes]
        self._noise_pending = [night.noise == NIGHT_DIFFERENCES for night in nights]
        for name, cube in zip(self.names, cubes, strict=True):
            if not np.isclose(cube.beam_mean_square, cubes[0].beam_mean_square, rtol=0.02):
                raise InputError(
                    f"{self.names[0]} and {name} have different beams, or different tapers on their "
                    "field. Set data.beam and cube.edge_deg, so that they are the same."
                )
        first = np.sort(np.unique(np.vstack([_cell_keys(c) for c in cubes]), True, axis=0)[1])
        axes = ("u", "v") if cubes[0].gridded else ("u", "v", "sidereal")
        self.frame = replace(
            cubes[0],
            freq_hz=channels.union(cube.freq_hz for cube in cubes),
            **{axis: np.concatenate([getattr(c, axis) for c in cubes])[first] for axis in axes},
            noise_error=max(cube.noise_error for cube in cubes),
        )
        placed = (_placed(cube, self.frame) for cube in cubes)
        self.values, self.variance = map(np.array, zip(*placed, strict=True))
        self._refuse_copies_and_strangers()

    def _overlaps(self) -> Array:
        """How many values [night, night] each two different nights both have."""
        known = np.isfinite(self.variance).reshape(len(self.names), -1).astype(np.float32)
        return np.asarray(known @ known.T * (1 - np.eye(len(known))))

    def _refuse_copies_and_strangers(self) -> None:
        for night in np.flatnonzero(~self._overlaps().any(axis=1) & (len(self.names) > 1)):
            raise InputError(
                f"{self.names[night]} has no unflagged channel and cell in common with any other "
                "night, so it does not observe the same field."
            )
        step = max(1, self.values[0].size // COMPARED_VALUES) | 1
        values, variance = (a.reshape(len(a), -1)[:, ::step] for a in (self.values, self.variance))
        for one, other in combinations(range(len(values)), 2):
            both = np.isfinite(total := variance[one] + variance[other])
            noise_known = not (self._noise_pending[one] or self._noise_pending[other])
            apart = np.abs(values[one] - values[other])[both] ** 2
            if np.sum(apart <= noise_known * SAME_NOISE * total[both]) > both.sum() / 2:
                raise InputError(
                    f"{self.names[one]} and {self.names[other]} hold the same values, so they are "
                    "not two nights. Each night must have noise of its own."
                )

    def _rectangle(self, night: int) -> tuple[Array, Array]:
        """The channels and the cells that a night has."""
        known = np.isfinite(self.variance[night])
        return np.flatnonzero(known.any(axis=1)), np.flatnonzero(known.any(axis=0))

    def measure_noise(self) -> None:
        """Estimate the noise of each night whose `noise` setting is `night_differences`.

        Each is compared with the night that it shares the most values with.
        """
        frame, partners = self.frame, self._overlaps().argmax(axis=1)
        known = np.where(np.isfinite(self.variance), self.values, np.nan)
        for night in np.flatnonzero(self._noise_pending):
            axes = frame.freq_hz, frame.u, frame.v, frame.field, frame.centre
            whole = WeightedCube(self.values[night], 1 / self.variance[night], *axes)
            place = np.ix_(*(rectangle := self._rectangle(night)))
            self.variance[night][place] = noise.from_night_difference(
                whole.part(*rectangle), known[partners[night]][place], self.names[night]
            )

    def _drop(self, night: int, where: Array, reason: str, which: str) -> None:
        """Flag the values that `where` marks, once it is broadcast to [channel, cell]."""
        known = np.isfinite(self.variance[night])
        share = np.sum(known & where) / max(known.sum(), 1)
        account = self._accounts[night]
        self._accounts[night] = with_dropped(account, self.names[night], reason, share, which)
        self.variance[night][known & where] = np.inf

    def flag_outliers(self, rng: np.random.Generator) -> None:
        """Flag outlying channels and cells in each night, and then outlying nights."""
        frame, white_power = self.frame, []
        for night in track(range(len(self.names)), "nights searched for outliers"):
            rows, cells = self._rectangle(night)
            own = (each[night][np.ix_(rows, cells)] for each in (self.values, self.variance))
            axes = frame.freq_hz[rows], frame.baseline[cells], frame.beam_correlation
            found = outliers.within_night(next(own), next(own), *axes, rng)
            rows, cells = rows[found.channels], cells[found.cells]
            mhz = ", ".join(f"{freq / 1e6:.6g}" for freq in frame.freq_hz[rows])
            uv = ", ".join(f"({frame.u[cell]:.0f}, {frame.v[cell]:.0f})" for cell in cells)
            in_rows = np.isin(np.arange(len(frame.freq_hz)), rows)[:, None]
            self._drop(night, in_rows, "in outlying channels", f"{mhz} MHz")
            in_cells = np.isin(np.arange(len(frame.u)), cells)
            self._drop(night, in_cells, "in outlying cells", f"(u, v) = {uv} wavelengths")
            white_power.append(found.white_power)
        outlying = outliers.outlying_nights(self.values, self.variance, np.array(white_power))
        for number in np.flatnonzero(outlying):
            self._drop(int(number), np.array(True), "in an outlying night", "")

    def cube(self, rng: np.random.Generator) -> VisibilityCube:
        """Make the cube that is fitted, with single flagged values filled in by random draws.

        Channels and cells that no night has are left out, as are nights that are wholly flagged.
        """
        frame, known = self.frame, np.isfinite(self.variance)
        nights, rows, cells = (known.any(axis=axes) for axes in ((1, 2), (0, 2), (0, 1)))
        values, variance, known = (
            each[np.ix_(nights, rows, cells)] for each in (self.values, self.variance, known)
        )
        held = known.any(axis=2, keepdims=True) & known.any(axis=1, keepdims=True)
        if np.any(held & ~known) or not known.any(axis=0).all():
            values = filled(values, variance, frame.freq_hz[rows], frame.baseline[cells], rng)
        weight = _weights_with_no_holes(variance)
        # Where no night holds a value, the nights' mean takes the draws. No fit uses that mean.
        in_mean = weight * (held | ~held.any(axis=0))
        total = in_mean.sum(axis=0)
        several = Nights(
            values * held,
            np.divide(1, weight, np.full(weight.shape, np.inf), where=held),
            tuple(np.array(self.names)[nights].tolist()),
        )
        return replace(
            frame,
            data=np.sum(in_mean / total * values, axis=0),
            noise_variance=1 / total,
            freq_hz=frame.freq_hz[rows],
            u=frame.u[cells],
            v=frame.v[cells],
            sidereal=None if frame.sidereal is None else frame.sidereal[cells],
            nights=several if nights.sum() > 1 else None,
            dropped=tuple(
                replace(each, share=each.share / len(self.names))
                for account in self._accounts
                for each in account
            ),
        )


def _weights_with_no_holes(variance: Array) -> Array:
    """Inverse variances [night, channel, cell]. An unknown one follows its cell and its channel."""
    weight = np.ma.masked_equal(1 / variance, 0)
    of_cell = weight.mean(axis=1, keepdims=True)
    of_channel = (weight / of_cell).mean(axis=2, keepdims=True).filled(1)
    return np.asarray(weight.filled(0) + np.isinf(variance) * of_cell.filled(0) * of_channel)


def joined(
    cubes: Sequence[VisibilityCube], nights: Sequence[Night], rng: np.random.Generator
) -> VisibilityCube:
    """Join the nights' cubes into the one that is fitted, as their `data` settings say.

    This measures any noise that comes from night differences, flags outliers if that is asked for,
    and fills in single flagged values with draws from `rng`.
    """
    stack, shared = NightStack(cubes, nights), nights[0]
    stack.measure_noise()
    if shared.flag_outliers:
        stack.flag_outliers(rng)
    cube = stack.cube(rng)
    if sentence := warning_about(cube.dropped):
        logger.warning(sentence)
    if shared.noise_error is None:
        return cube
    return replace(cube, noise_error=shared.noise_error)


def joined_like(
    data: VisibilityCube,
    cubes: Sequence[VisibilityCube],
    names: Sequence[str],
    holes: Array | float,
) -> VisibilityCube:
    """Join other cubes of the same nights, with the flags and the noise of the cube `data`.

    Parameters
    ----------
    data : VisibilityCube
        The cube that `joined` made of the data.
    cubes : sequence of VisibilityCube
        One for each night.
    names : sequence of str
        The name of each night.
    holes : array [night, channel, cell] or float
        The values in K to use where `cubes` have none, which is where `data` was filled in.
    """
    by_name = dict(zip(names, cubes, strict=True))
    kept = [by_name[name] for name in data.nights.names] if data.nights else cubes
    values, variance = map(np.array, zip(*(_placed(cube, data) for cube in kept), strict=True))
    weight = 1 / data.night_variance
    values = np.where(np.isfinite(variance), values, holes) * (weight > 0)
    mean = np.sum(values * weight, axis=0) * data.noise_variance
    return replace(data, data=mean, nights=data.nights and replace(data.nights, data=values))
