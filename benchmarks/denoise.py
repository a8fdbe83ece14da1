"""Seconds a spectrum on the paper's grid. The peer makes 4 draws, or with --full its 200."""

from dataclasses import asdict

import numpy as np

from dawnsift.denoise import denoise
from dawnsift.denoise.evaluation import fractional_error
from dawnsift.spectra.cylindrical import CylindricalGrid
from timing import best_of, installed, row, timed

GRID = CylindricalGrid.of_paper()


def realisations(count):
    """Of a spectrum like that of the middle of reionisation, with every bin filled."""
    perp, par = GRID.mean_k
    k, shape = np.hypot(perp[:, None], par), np.maximum(GRID.modes / 2, 4)
    mean = 25 * k**2.2 / (0.15**2.2 + k**2.2) * (1 + 0.3 * k * (par / k) ** 2)
    return mean * np.random.default_rng(count).gamma(shape, size=(count, *GRID.shape)) / shape, mean


def rows(full):
    peer_seconds = None
    draws = 200 if full else 4
    (spectrum,), mean = realisations(1)
    if installed("psdenoiser"):
        from astropy import units
        from psdenoiser import Denoiser

        peer = Denoiser(nsamples=draws)
        peer_seconds, made = timed(
            lambda: peer.predict(spectrum * units.mK**2, peer.kperp, peer.kpar)
        )
        theirs = made.deltasq_median.value
        ours = denoise(spectrum, **asdict(GRID)).delta2
        errors = [np.median(fractional_error(each, mean)) for each in (ours, theirs)]
        print(f"median errors: ours {errors[0]:.2f}%, theirs {errors[1]:.2f}%")
        assert errors[0] < 2 * errors[1]
    for name, count in {"denoise_single": 1, "denoise": 200, "denoise_large": 20_000}.items():
        spectra, _ = realisations(count)
        seconds = best_of(lambda spectra=spectra: denoise(spectra, **asdict(GRID)), 2)
        yield row(name, seconds / count, f"21cmPSDenoiser with {draws} draws", peer_seconds)
