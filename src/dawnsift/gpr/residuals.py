"""The data's power over what a fitted model expects, by baseline and delay."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammainc, gammaincc

from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.model import Model
from dawnsift.gpr.specification import SIGNAL
from dawnsift.units import Array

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


@dataclass(frozen=True)
class Residuals:
    data: BinnedData
    delay_us: Array
    power: Array  # [bin, delay]
    tested: Array  # where the foregrounds leave room to learn of a signal

    @classmethod
    def of(cls, model: Model, point: Array) -> Self:
        """The symmetric root of the covariance whitens each delay without mixing it with others."""
        data, count = model.data, len(model.data.band_hz)
        turns = np.arange(1, (count + 1) // 2)
        contrasts = np.linalg.qr(np.ones((len(data.channels), 1)), "complete")[0][:, 1:]
        waves = np.exp(-2j * np.pi * np.outer(turns, data.channels) / count) @ contrasts
        waves /= np.linalg.norm(waves, axis=1, keepdims=True)
        (signal,), _ = model.covariance(point[None], {SIGNAL} & set(model.sky))
        power, share = [], []
        for b, total in enumerate(model.matrices(point)):
            variance, axes = np.linalg.eigh(contrasts.T @ total @ contrasts)
            whiten = waves @ (axes / np.sqrt(np.abs(variance)) @ axes.T @ contrasts.T)
            power.append(np.mean(np.abs(whiten @ data.columns[b]) ** 2, axis=1))
            faint = signal[data.lag_index, b] + np.diag(data.noise[:, b])
            share.append(np.sum(whiten @ faint * whiten.conj(), axis=1).real)
        delay_us = turns / (count * np.diff(data.band_hz).mean() / 1e6)
        return cls(data, delay_us, np.array(power), np.array(share) > SWAMPED)

    def faults(self) -> Iterator[str]:
        """Gaps tie neighbouring delays together, and the beam cells, so the modes count for less."""
        data, power = self.data, self.power
        counts = np.array([[columns.shape[1]] for columns in data.columns])
        modes = counts * self.tested * len(data.channels) / len(data.band_hz) / data.correlation
        baselines = [f"{each:g} wavelengths" for each in self.data.baseline]
        delays = [f"{each:.2f} µs" for each in self.delay_us]
        for found, axes in (
            (_outlier(power.T, modes.T), [delays]),
            (_outlier(power, modes), [baselines]),
            (_outlier(power[..., None], modes[..., None]), [baselines, delays]),
        ):
            if found:
                where = " and ".join(axis[i] for axis, i in zip(axes, found[0], strict=True))
                yield f"The data have {found[1]:.2f} times the model's power at {where}."
