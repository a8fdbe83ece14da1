"""Filling in values that are flagged one by one, so that their cells and channels can be kept.

A fit needs every cell of a group to have the same channels. So each hole gets a draw from its
distribution given the rest of its cell, on all the nights. That distribution assumes only that the
data are stationary along frequency: their delay spectra are fitted, with no shape assumed, to cells
of like baseline length. A draw has the power of a real value, which its expectation would not have.
"""

import numpy as np
from scipy import linalg

from dawnsift.core.units import Array
from dawnsift.spectra.gaps import ITERATIONS, DelaySpectrum

ROUNDS = 12  # of fitting the spectra and drawing; each leaves about the holes' share of the error
ITERATIONS_A_ROUND = 4
FEWEST_CELLS, MOST_RINGS = 48, 8


def channel_positions(freq_hz: Array) -> Array:
    """The position [channel] of each channel, in channel widths from the first."""
    return np.asarray((freq_hz - freq_hz[0]) / np.diff(freq_hz).min())


def real_columns(values: Array) -> Array:
    """Split complex values [channel, ...] into real and imaginary columns, [channel, column]."""
    return np.concatenate([values.real, values.imag], axis=-1).reshape(len(values), -1)


def _first_guess(values: Array, known: Array, position: Array) -> Array:
    """Straight lines across each night's holes."""
    guess = values.copy()
    for night, cell in np.argwhere(known.any(axis=1) & ~known.all(axis=1)):
        own = known[night, :, cell]
        guess[night, :, cell] = np.interp(position, position[own], values[night, own, cell])
    return guess


def _fill_ring(values: Array, variance: Array, position: Array, rng: np.random.Generator) -> Array:
    """In units of its noise, each night is a multiple of the nights' mean, plus a difference.

    The mean and the differences each have a delay spectrum, so what nights share stays shared.
    """
    known = np.isfinite(variance)
    observed = known.any(axis=1, keepdims=True)
    unknown = observed & ~known
    scale = np.sqrt(
        np.sum(1 / variance, axis=1, keepdims=True) / known.sum(1, keepdims=True).clip(1)
    )
    share = scale / np.linalg.norm(scale, axis=0)
    scaled = _first_guess(values, known, position) * scale
    # So many nights give one difference fewer, which their differences from the mean must count.
    nights = observed.sum(axis=0)
    paired = (observed & (nights > 1))[:, 0]
    to_unbiased = np.sqrt(nights / (nights - 1).clip(1))
    of_mean, of_differences = DelaySpectrum(position), DelaySpectrum(position)

    for done in range(ROUNDS):
        iterations = ITERATIONS_A_ROUND if done else ITERATIONS
        mean = np.sum(share * scaled, axis=0)
        differences = scaled - share * mean
        mean_precision = own_precision = of_mean.fit(real_columns(mean), iterations).precision
        if paired.any():
            columns = real_columns((differences * to_unbiased).swapaxes(0, 1)[:, paired])
            own_precision = of_differences.fit(columns, iterations).precision
        gradient = share * (mean_precision @ mean) + own_precision @ differences
        for cell in np.flatnonzero(unknown.any(axis=(0, 1))):
            night, channel = np.nonzero(unknown[..., cell])
            pairs, both = np.ix_(channel, channel), np.outer(*[share[night, 0, cell]] * 2)
            same_night = night[:, None] == night
            precision = both * mean_precision[pairs] + (same_night - both) * own_precision[pairs]
            root = linalg.cholesky(precision, lower=True, check_finite=False)
            kick = root @ (rng.standard_normal((len(root), 2)) @ [1, 1j])
            step = kick - gradient[night, channel, cell]
            scaled[night, channel, cell] += linalg.cho_solve((root, True), step, check_finite=False)
    return np.divide(scaled, scale, values.copy(), where=unknown)


def filled(
    values: Array, variance: Array, freq_hz: Array, baseline: Array, rng: np.random.Generator
) -> Array:
    """Draw what each night lacks in the cells that it has.

    Parameters
    ----------
    values : complex array [night, channel, cell]
    variance : array [night, channel, cell]
        That of the noise, which is infinite for each value that is unknown.
    freq_hz : array [channel]
    baseline : array [cell]
        Each cell's baseline length, in any unit.

    Returns
    -------
    complex array [night, channel, cell]
        The known values as they were, and draws in place of the others.
    """
    position, result = channel_positions(freq_hz), values.astype(complex)
    rings = int(np.clip(len(baseline) // FEWEST_CELLS, 1, MOST_RINGS))
    for cells in np.array_split(np.argsort(baseline), rings):
        known = np.isfinite(variance[..., cells])
        if np.any(known.any(axis=1) & ~known.all(axis=1)):
            result[..., cells] = _fill_ring(result[..., cells], variance[..., cells], position, rng)
    return result
