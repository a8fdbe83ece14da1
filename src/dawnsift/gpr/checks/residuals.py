"""The data's power over what a fitted model expects, by baseline and delay."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from scipy.special import gammainc, gammaincc

from dawnsift.core.units import Array
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.model import Model
from dawnsift.gpr.solvers.process import GroupProcess
from dawnsift.gpr.specification import SIGNAL

FALSE_ALARM = 1e-3  # of each test, were the model right
SWAMPED = 0.01  # where noise and signal are less of the power than this, no signal is learnt


def _outlier(power: Array, modes: Array) -> tuple[tuple[int, ...], float] | None:
    """Of the mean powers along the last axis, the one that is further from 1 than chance allows."""
    total, count = np.sum(power * modes, axis=-1), modes.sum(axis=-1)
    chance = np.where(count > 0, 2 * np.minimum(gammainc(count, total), gammaincc(count, total)), 1)
    if chance.min() * chance.size >= FALSE_ALARM:
        return None
    worst = tuple(map(int, np.unravel_index(chance.argmin(), chance.shape)))
    return worst, total[worst] / count[worst]


def _turns(data: GroupedData) -> Array:
    """How many times each tested delay turns across the band."""
    return np.arange(1, (len(data.axes.band_hz) + 1) // 2)


def _delay_filters(data: GroupedData, channels: Array, covariance: Array) -> Array:
    """Rows [delay, channel] that each give one delay of the whitened data, and ignore the mean.

    The symmetric root of the covariance whitens each delay without mixing it with others.
    """
    contrasts = np.linalg.qr(np.ones((len(channels), 1)), "complete")[0][:, 1:]
    cycles = np.outer(_turns(data), data.axes.channels[channels]) / len(data.axes.band_hz)
    waves = np.exp(-2j * np.pi * cycles) @ contrasts
    waves /= np.linalg.norm(waves, axis=1, keepdims=True)
    variance, directions = np.linalg.eigh(contrasts.T @ covariance @ contrasts)
    return np.asarray(waves @ (directions / np.sqrt(np.abs(variance)) @ directions.T @ contrasts.T))


def _power_through(filters: Array, covariance: Array) -> Array:
    return np.asarray(np.sum(filters @ covariance * filters.conj(), axis=1).real)


# A baseline bin, and for each delay: the whitened power that was found, that which the model
# expects, and the part of that which is not foreground. Each is summed over columns.
type Sums = tuple[int, Array, Array, Array]


def _sums_of_mean(data: GroupedData, process: GroupProcess, signal: Array) -> Sums:
    group = process.group
    filters = _delay_filters(data, group.channels, process.total)
    faint = _power_through(filters, signal[group.lag_index, group.bin] + process.mean_error)
    found = np.sum(np.abs(filters @ process.mean) ** 2, axis=1)
    return group.bin, found, np.full(len(found), group.column_count), group.column_count * faint


def _sums_of_differences(data: GroupedData, process: GroupProcess) -> Iterator[Sums]:
    """Each night less the nights' mean has the covariance A_n - P^-1."""
    group = process.group
    for night, held in enumerate(group.held if process.several_nights else []):
        own = np.ix_(held, held)
        filters = _delay_filters(data, group.channels[held], process.night_covariance(night)[own])
        found = np.sum(np.abs(filters @ (group.columns[night] - process.mean)[held]) ** 2, axis=1)
        expected = group.column_count * (1 - _power_through(filters, process.mean_error[own]))
        yield (
            group.bin,
            found,
            expected,
            expected * (np.abs(filters) ** 2 @ group.noise[night, held]),
        )


@dataclass(frozen=True)
class Residuals:
    """The whitened power in each baseline bin at each delay, which is one if the model is right.

    Each array is [baseline bin, delay], and has no unit.
    """

    data: GroupedData
    power: Array  # [bin, delay]
    modes: Array  # how many independent values each is the mean of
    tested: Array  # where the foregrounds leave room to learn of a signal

    @classmethod
    def _pooled(cls, data: GroupedData, sums: Iterable[Sums]) -> Self:
        totals = np.zeros((len(data.axes.baseline), 3, len(_turns(data))))
        for number, *parts in sums:
            totals[number] += parts
        found, expected, faint = totals.swapaxes(0, 1)
        power = np.divide(found, expected, np.ones_like(found), where=expected > 0)
        return cls(data, power, expected, faint > SWAMPED * expected)

    @classmethod
    def of_mean(cls, model: Model, point: Array) -> Self:
        """The residuals of one night, or of the mean of several, at a `point` [parameter]."""
        (signal,) = model.covariances(point[None], {SIGNAL} & set(model.sky)).coherent
        sums = (_sums_of_mean(model.data, each, signal) for each in model.processes(point))
        return cls._pooled(model.data, sums)

    @classmethod
    def of_differences(cls, model: Model, point: Array) -> Self:
        """The residuals of what changes between nights, at a `point` [parameter].

        They test the incoherent components and the noise.
        """
        nights = (_sums_of_differences(model.data, each) for each in model.processes(point))
        return cls._pooled(model.data, chain.from_iterable(nights))

    @property
    def delay_us(self) -> Array:
        """The delays [delay] that are tested: whole numbers of cycles across the band."""
        axes = self.data.axes
        return _turns(self.data) / (len(axes.band_hz) * axes.channel_mhz)

    def faults(self, subject: str) -> Iterator[str]:
        """Yield a sentence for each test that finds the power too far from one to be chance.

        There are three tests: by delay, by baseline bin, and by both. Gaps in the band correlate
        neighbouring delays and the beam correlates cells, so the modes count for less. `subject` is
        the plural noun that starts each sentence, such as "The data".
        """
        axes, power = self.data.axes, self.power
        filled = len(axes.channels) / len(axes.band_hz)
        modes = self.modes * self.tested * filled / self.data.correlation
        baselines = [f"{each:.4g} wavelengths" for each in axes.baseline]
        delays = [f"{each:.2f} µs" for each in self.delay_us]
        for found, labels in (
            (_outlier(power.T, modes.T), [delays]),
            (_outlier(power, modes), [baselines]),
            (_outlier(power[..., None], modes[..., None]), [baselines, delays]),
        ):
            if found:
                where = " and ".join(each[i] for each, i in zip(labels, found[0], strict=True))
                yield f"{subject} have {found[1]:.2f} times the model's power at {where}."
