"""The embedded imager. This module is an `engine.Imager`, which documents its functions."""

from dataclasses import replace

import numpy as np
import radler

from dawnsift.core.image import ImageCube
from dawnsift.core.progress import logger
from dawnsift.core.spans import split_evenly
from dawnsift.imaging.dataset import Visibilities
from dawnsift.imaging.imager import GriddingImager
from dawnsift.imaging.restore import Deconvolution, fit_beam, restore
from dawnsift.settings.imaging import CleanRecipe, ImageSettings

MAJOR_CYCLE_ACCURACY = 1e-4


def image(dataset: Visibilities, image: ImageSettings, psf: bool = False) -> ImageCube:
    """Make each channel's dirty image [channel, y, x] in Jy/beam or, with `psf`, its PSF."""
    imager = GriddingImager(dataset, image)
    return imager.psf() if psf else imager.dirty()


def _radler_settings(image: ImageSettings, pixel: float, recipe: CleanRecipe) -> radler.Settings:
    made = radler.Settings()
    made.trimmed_image_width = made.trimmed_image_height = image.size
    made.pixel_scale.x = made.pixel_scale.y = pixel
    made.thread_count = made.parallel.max_threads = 1
    made.channels_out = recipe.subbands
    made.minor_iteration_count = recipe.limits.iterations
    made.major_iteration_count = recipe.limits.major_cycles
    made.major_loop_gain = recipe.limits.major_gain
    made.auto_mask_sigma = recipe.limits.auto_mask
    made.auto_threshold_sigma = recipe.limits.auto_threshold
    if recipe.multiscale:
        made.algorithm_type = radler.AlgorithmType.multiscale
    if recipe.terms:
        made.spectral_fitting.mode = radler.SpectralFittingMode.polynomial
        made.spectral_fitting.terms = recipe.terms
    return made


def clean(
    dataset: Visibilities, image: ImageSettings, recipe: CleanRecipe, channels: int | None = None
) -> Deconvolution:
    """Deconvolve the first `channels` of a data set, or all.

    The minor cycles are radler's, and the major cycles go through the visibilities.
    """
    groups = split_evenly(channels or len(dataset.freq_hz), recipe.subbands)
    imager = GriddingImager(dataset, replace(image, accuracy=MAJOR_CYCLE_ACCURACY), groups)
    psf, residual = imager.psf(), imager.dirty()
    beam = fit_beam(psf)
    # radler keeps views of these three arrays, and updates the last two in place.
    psf_pixels, residual_pixels = psf.data.astype(np.float32), residual.data.astype(np.float32)
    model = ImageCube(np.zeros_like(psf_pixels), imager.freq_hz, imager.grid, "Jy/pixel")
    minor_cycles = radler.Radler(
        _radler_settings(image, imager.grid.pixel, recipe),
        psf_pixels,
        residual_pixels,
        model.data,
        beam[1],
        frequencies=np.array([dataset.freq_hz[group][[0, -1]] for group in groups]),
        weights=np.ones(len(groups)),
    )
    for cycle in range(1, recipe.limits.major_cycles + 1):
        again = minor_cycles.perform(cycle)
        residual = imager.residual(model, recipe.terms)
        residual_pixels[...] = residual.data
        logger.info(f"major cycle {cycle}: residual rms {residual.data.std():.3g} Jy/beam")
        if not again:
            break
    return Deconvolution(model, restore(model, residual, beam), psf)
