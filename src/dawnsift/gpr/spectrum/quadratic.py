"""The quadratic estimator of one group of cells, which subtracts no foreground.

Night n is weighted by R_n, the inverse of a fitted covariance. With C_b the covariance of unit
power in the k bin b, the estimator is

    q_b = sum over pairs of nights n != m of  (R_n y_n)^T C_b (R_m y_m).

Nothing that changes between nights adds to its expectation. One night can only be paired with
itself, and then its noise does add. In what follows K is the coherent covariance, and A_n is the
incoherent one plus the noise.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dawnsift.core.units import Array
from dawnsift.gpr.solvers.mean import difference_root, whitening
from dawnsift.gpr.solvers.process import GroupProcess


def _weightings(process: GroupProcess) -> Array:
    """Each R_n [night, channel, channel]. It is blind to the night's mean and its flagged channels.

    A night with the share h of all the weight gets the inverse of K / h + A_n. So the nights add up
    to the inverse covariance of their mean, but each suppresses the foregrounds by itself.
    """
    group = process.group
    shares = np.sum(1 / group.noise, axis=1) / np.sum(1 / group.noise)
    weightings = np.zeros((len(shares), *process.coherent.shape))
    for night, held in enumerate(group.held):
        own = np.ix_(held, held)
        covariance = process.coherent / shares[night] + process.night_covariance(night)
        whiten = whitening(difference_root(covariance[own]))
        weightings[night][own] = whiten.T @ whiten
    return weightings


def _trace(left: Array, right: Array) -> float:
    """tr(left right), summed over any leading axis."""
    return float(np.sum(left * right.mT))


@dataclass(frozen=True)
class Moments:
    """The responses, expectations and variances of q_b, for one column of a group.

    Each is an array [k bin].
    """

    own_response: Array  # to unit power in the bin
    white_response: Array  # to white noise of unit variance, if the nights shared it
    coherent: Array  # its expectation under K
    noise: Array  # its expectation under the thermal noise, which is zero for several nights
    variance: Array
    own_variance: Array  # if there were nothing but unit power in the bin
    noise_share: Array  # of one night's weighted power


@dataclass(frozen=True)
class GroupEstimate:
    """One group's q_b, and what is needed to normalise it."""

    cells: Array  # [k bin, cell]: each cell's part of q_b
    products: Array  # [k bin, night, night]: each pair's part of it, and each night's with itself
    moments: Moments

    @classmethod
    def of(cls, process: GroupProcess, templates: Array) -> Self:
        """Apply the estimator to one group.

        `templates` are the covariances C_b, as [k bin, lag] in the data's units.
        """
        group, weightings = process.group, _weightings(process)
        nights = np.arange(len(weightings))
        weighted = weightings @ group.columns
        # Each night's partners: all of the others, or else itself.
        several = process.several_nights
        partners = weightings.sum(axis=0) - weightings if several else weightings
        partner_data = weighted.sum(axis=0) - weighted if several else weighted
        own = np.array([process.night_covariance(night) for night in nights])
        weighted_own = weightings @ own @ weightings
        thermal = process.noise_scale * np.where(group.held, group.noise, 0)
        coherent = process.coherent

        cells, products, moments = [], [], []
        for lags in templates:
            template = lags.take(group.lag_index)
            filtered, by_night = template @ weighted, weightings @ template
            cells.append(np.sum(filtered * partner_data, axis=(0, 1)).reshape(2, -1).sum(axis=0))
            products.append(np.tensordot(filtered, weighted, ([1, 2], [1, 2])))

            paired = by_night @ partners  # R_n C_b times the sum of its partners' R_m
            response, unpaired = paired.sum(axis=0), by_night @ weightings
            of_sky, of_own, of_bin = (
                response @ coherent,
                template @ weighted_own,
                response @ template,
            )
            of_partners = of_own.sum(axis=0) - of_own if several else of_own
            variance = _trace(of_sky, of_sky) + _trace(of_own, of_partners)
            variance += 2 * _trace(paired @ coherent, paired.mT @ own)
            noise = np.einsum("ncc,nc->", unpaired, thermal)
            power = _trace(unpaired.sum(axis=0), coherent) + np.einsum("ncc->", of_own)
            moments.append(
                (
                    np.trace(of_bin),
                    np.trace(response),
                    np.trace(of_sky),
                    0.0 if several else noise,
                    2 * variance,
                    2 * _trace(of_bin, of_bin),
                    noise / power if power > 0 else 1.0,
                )
            )
        return cls(np.array(cells), np.array(products), Moments(*np.transpose(moments)))
