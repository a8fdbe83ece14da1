"""Finding channels, cells and nights whose power is far beyond that of their like.

The 21-cm signal has the same statistics in every channel of a band and in every cell of a ring,
and is the same on every night. So it raises them all alike, and the comparisons here cannot single
it out. Each threshold is a ratio to a median, and lies far beyond what chance gives.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.special import gammainccinv

from dawnsift.core.units import Array
from dawnsift.ingest.channels import FEWEST
from dawnsift.ingest.filling import channel_positions, filled, real_columns
from dawnsift.spectra.gaps import DelaySpectrum

CHANCE = 1e-6  # that any one channel or cell of sound data is flagged
LEAST_CHANNEL_RATIO, LEAST_CELL_RATIO, LEAST_NIGHT_RATIO = 3.0, 5.0, 5.0
TRIMMED = 0.02  # of a channel's cells, those that are most misfit
MOST_AT_ENDS = 0.1  # of the channels, that may go from the ends of the band without a second look
STALE = 0.5  # a median misfit, where that of a right spectrum is 1.4
RING_CELLS = 31  # of the nearest baseline lengths, that a cell is compared with
FEWEST_NIGHTS = 3  # of two nights, either could be the odd one


def _threshold(values: float, least: float) -> float:
    """The ratio to its expectation that a mean power of so many independent values must pass."""
    return max(least, float(gammainccinv(values, CHANCE) / values))


def _rise_at_other_end(ratio: Array) -> Array:
    """For each channel, the least ratio from its mirror image to that end of the band, or one."""
    from_ends = np.minimum.accumulate(ratio)[::-1], np.minimum.accumulate(ratio[::-1])
    return np.asarray(np.maximum(np.maximum(*from_ends), 1))


def _spikes(
    precision: Array, values: Array, noise: Array, threshold: float, excuse_ends: bool
) -> list[int]:
    """The outlying channels. Each is removed before the next is sought, as it spoils others."""
    left, found = np.arange(len(values)), list[int]()
    weighted, loudness = precision @ values, np.maximum(noise / np.median(noise), 1)
    while len(left) > FEWEST:
        # The power by which each value departs from what its neighbours predict, over that expected.
        misfit = np.abs(weighted) ** 2 / np.diag(precision)[:, None]
        # The few cells with the brightest foregrounds are always misfit at the ends of the band.
        trimmed = max(values.shape[1] - max(2, round(TRIMMED * values.shape[1])), 1)
        power = np.sort(misfit / np.median(misfit, axis=0))[:, :trimmed].mean(axis=1)
        ratio = power / np.median(power) / loudness[left]
        if excuse_ends:
            ratio /= _rise_at_other_end(ratio)
        worst = int(ratio.argmax())
        # A strong spike distorts the fitted spectrum, which must be fitted again once it has gone.
        if ratio[worst] <= threshold or (found and np.median(misfit) < STALE):
            break
        found.append(int(left[worst]))
        others, gain = left != left[worst], precision[:, [worst]] / precision[worst, worst]
        weighted = (weighted - gain * weighted[worst])[others]
        precision, left = (
            (precision - gain * precision[worst])[np.ix_(others, others)],
            left[others],
        )
    return found


@dataclass(frozen=True)
class NightOutliers:
    """The outliers within one night, as masks `channels` [channel] and `cells` [cell]."""

    channels: Array  # whether each is an outlier
    cells: Array
    white_power: float  # of a typical cell at the quietest delays, in K^2


def within_night(
    values: Array,
    variance: Array,
    freq_hz: Array,
    baseline: Array,
    correlation: float,
    rng: np.random.Generator,
) -> NightOutliers:
    """Find the outlying channels and cells of one night.

    Each value is compared with what the other channels of its cell predict, by their delay
    spectrum. That takes out the foregrounds, however bright they are.

    Parameters
    ----------
    values : complex array [channel, cell]
        In K.
    variance : array [channel, cell]
        Of the noise, in K^2. It is infinite for a flagged value.
    freq_hz : array [channel]
    baseline : array [cell]
        Each cell's baseline length, in any unit.
    correlation : float
        The number of cells that hold one independent sample of the sky.
    rng : Generator
        For the draws that fill in flagged values.
    """
    kept, by_length, excuse_ends = np.ones(len(freq_hz), bool), np.argsort(baseline), False
    while True:
        whole = filled(values[None, kept], variance[None, kept], freq_hz[kept], baseline, rng)[0]
        precision = (
            DelaySpectrum(channel_positions(freq_hz[kept])).fit(real_columns(whole)).precision
        )
        threshold = _threshold(max(len(baseline) / correlation, 1), LEAST_CHANNEL_RATIO)
        noise = np.median(variance[kept], axis=1)
        if not (spikes := _spikes(precision, whole, noise, threshold, excuse_ends)):
            break
        kept[np.flatnonzero(kept)[spikes]] = False
        # Where the sky is far above the noise, whichever channels end the band are hard to predict,
        # and flagging them would eat the band away. If that begins, start again and allow for it.
        lost_at_ends = kept.argmax() + kept[::-1].argmax()
        if not excuse_ends and lost_at_ends > max(2, MOST_AT_ENDS * len(kept)):
            kept[:], excuse_ends = True, True

    # A cell must stand out both as it is and over its noise, whichever of sky and noise is larger.
    power = np.sum(np.abs(precision @ whole) ** 2, axis=0) / np.sum(precision**2)
    outlying, threshold = np.ones(len(baseline), bool), _threshold(kept.sum() / 3, LEAST_CELL_RATIO)
    for level in (power, power / np.median(variance[kept], axis=0)):
        usual = ndimage.median_filter(level[by_length], RING_CELLS, mode="mirror")
        outlying[by_length] &= level[by_length] > threshold * usual
    return NightOutliers(~kept, outlying, float(np.median(power)))


def outlying_nights(values: Array, variance: Array, white_power: Array) -> Array:
    """A mask [night] of the nights that stand out, by their power or their distance from the rest.

    The distance is from the nights' median, so the sky and the signal cancel in it. No night is
    marked unless each has values that at least `FEWEST_NIGHTS` nights share.

    Parameters
    ----------
    values, variance : array [night, channel, cell]
        The visibilities in K, and their noise variance in K^2.
    white_power : array [night]
        Each night's `NightOutliers.white_power`, in K^2.
    """
    known, outlying = np.isfinite(variance), np.zeros(len(values), bool)
    shared = known.sum(axis=0) >= FEWEST_NIGHTS
    if not known[:, shared].any(axis=1).all():
        return outlying
    own = np.where(known, values, np.nan + 1j * np.nan)[:, shared]
    median = np.nanmedian(own.real, axis=0) + 1j * np.nanmedian(own.imag, axis=0)
    distance = np.nanmean(np.abs(own - median) ** 2, axis=1)
    noise = np.array([np.median(each[np.isfinite(each)]) for each in variance])
    for power in (white_power, distance):
        ratios = [level / np.median(level) for level in (power, power / noise)]
        outlying |= np.min(ratios, axis=0) > LEAST_NIGHT_RATIO
    return outlying
