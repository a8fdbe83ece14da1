"""How near each estimator comes to the ensemble's mean: the paper's Table 1, and more."""

from dataclasses import replace

import numpy as np

from dawnsift.core.units import Array
from dawnsift.denoise.estimate import denoise_grid
from dawnsift.denoise.models import Denoiser
from dawnsift.denoise.scores import Errors, Estimates, Score, Scores
from dawnsift.denoise.spectra import FLOOR_MK2, Spectra

MU_MIN = 0.97
LATE_NEUTRAL = 0.05
RAW, PAIRED = "realisation", "fixed_and_paired"


def fractional_error(estimate: Array, truth: Array) -> Array:
    """The absolute error in percent of the true Delta^2, as in Eq. 7 of Breitman et al.

    Both arrays are in mK^2. The divisor is at least `FLOOR_MK2`.
    """
    return 100 * np.abs(estimate - truth) / np.maximum(truth, FLOOR_MK2)


def _median(values: Array) -> float:
    return float(np.median(values[np.isfinite(values)])) if np.isfinite(values).any() else np.nan


def _errors(estimate: Array, truth: Array) -> Errors:
    scores = {}
    for name, errors in {
        "fe": fractional_error(estimate, truth),
        "ae": np.abs(estimate - truth),
    }.items():
        low, scores[f"median_{name}"], high = (
            np.nanpercentile(errors, [16, 50, 84]) if np.isfinite(errors).any() else [np.nan] * 3
        )
        scores[f"spread_{name}"] = high - low
    return Errors(**scores)


def score(spectra: Spectra, estimate: Array, sigma: Array | None = None) -> Score:
    """Compare one estimator's spectra with the ensemble's means.

    `estimate` and its 68% error `sigma` are [row, k_perp, k_par] in mK^2, with the rows of
    `spectra`. The coverage is measured only if there is a `sigma`.
    """
    truth, cut = spectra.truth, spectra.grid.above(MU_MIN)
    errors, late = fractional_error(estimate, truth), spectra.neutral_fraction <= LATE_NEUTRAL
    at = {f"{z:.1f}": spectra.redshift == z for z in np.unique(spectra.redshift)}
    own, raw = (
        np.nanmedian(each, axis=(1, 2))
        for each in (errors, fractional_error(spectra.delta2, truth))
    )
    scores = Score(
        spectra=len(truth),
        all=_errors(estimate, truth),
        mu_cut=_errors(estimate[:, cut], truth[:, cut]),
        late_median_fe=_median(errors[late]),
        median_fe_by_redshift={z: _median(errors[rows][:, cut]) for z, rows in at.items()},
        worse_than_raw=float(np.mean(own > raw)),
    )
    if sigma is None or not np.any(sigma > 0):  # the smoother's is NaN, or 0 if fully ionised
        return scores
    # A mean of few realisations has an error of its own, which the difference includes.
    noise = np.zeros(truth.shape)
    for group in np.unique(spectra.mean_index) if spectra.published is None else []:
        rows = spectra.mean_index == group
        noise[rows] = spectra.delta2[rows].var(axis=0) / (spectra.realisations - 1)
    inside = np.where(np.isnan(errors), np.nan, (estimate - truth) ** 2 <= sigma**2 + noise)
    return replace(
        scores,
        coverage=float(np.nanmean(inside)),
        late_coverage=float(np.nanmean(inside[late])) if late.any() else None,
        coverage_by_redshift={z: float(np.nanmean(inside[rows])) for z, rows in at.items()},
    )


def evaluate(
    spectra: Spectra, denoisers: dict[str, Denoiser], most_rows: dict[str, int]
) -> tuple[Scores, Estimates]:
    """Score denoisers on a test set, beside the raw realisations and any fixed-and-paired ones.

    Groups whose mean is below the floor in most bins are left out: every estimator is right there.

    Parameters
    ----------
    spectra : Spectra
        The test set.
    denoisers : dict of Denoiser
        By the names to report them under.
    most_rows : dict of int
        For any slow denoiser, by name, the largest number of spectra to give it.

    Returns
    -------
    Scores
        The errors of each estimator.
    Estimates
        The spectra themselves, to plot.
    """
    lit = np.nanmedian(spectra.means, axis=(1, 2)) >= 0.999 * FLOOR_MK2
    spectra = spectra[lit[spectra.mean_index]]
    plain, first, second = (spectra[spectra.paired_sign == sign] for sign in (0, 1, -1))
    denoised: dict[str, Array] = {}
    estimates = Estimates(
        truth=plain.truth,
        realisation=plain.delta2,
        redshift=plain.redshift,
        denoised=denoised,
        grid=spectra.grid,
    )
    scores = {RAW: score(plain, plain.delta2)}
    if len(first.delta2):
        paired = (first.delta2 + second.delta2) / 2
        scores[PAIRED] = score(first, paired)
        estimates = replace(
            estimates,
            fixed_and_paired=paired,
            paired_truth=first.truth,
            paired_redshift=first.redshift,
        )
    if plain.published is not None:
        scores["published_as_shipped"] = score(plain, plain.published)
    for name, denoiser in denoisers.items():
        count = len(plain.delta2)
        rows = np.unique(
            np.linspace(0, count - 1, min(count, most_rows.get(name, count))).astype(int)
        )
        made = denoise_grid(plain.delta2[rows], plain.grid, denoiser)
        scores[name] = score(plain[rows], made.delta2, made.sigma)
        denoised[name] = np.full(plain.delta2.shape, np.nan, np.float32)
        denoised[name][rows] = made.delta2
    return Scores(estimators=scores, grid=spectra.grid), estimates
