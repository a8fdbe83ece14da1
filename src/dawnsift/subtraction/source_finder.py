"""Compact sources from a restored, uniformly weighted cube, found by PyBDSF."""

import contextlib
import tempfile
from dataclasses import replace
from typing import Any

import numpy as np

from dawnsift.core import ellipse
from dawnsift.core.catalogue import Catalogue
from dawnsift.core.coordinates import tangent_projection, to_radec
from dawnsift.core.image import ImageCube
from dawnsift.core.progress import logger
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.fits_image import write_image
from dawnsift.settings.imaging import SourceFindingSettings


def correct_for_beam(image: ImageCube, beam: Array, settings: SourceFindingSettings) -> ImageCube:
    """Divide an image by the primary beam [channel, y, x].

    Pixels beyond `settings.radius_deg` become NaN, as do those where the beam is below
    `settings.min_beam` in any channel.
    """
    trusted = image.grid.within(np.radians(settings.radius_deg))
    trusted &= beam.min(axis=0) >= settings.min_beam
    return replace(image, data=image.data / np.where(trusted, beam, np.nan))


def _run_pybdsf(image: ImageCube, beam: Array, settings: SourceFindingSettings) -> Any:
    # Importing bdsf makes NumPy raise on a division by zero; errstate puts that back afterwards.
    with np.errstate(), tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        import bdsf

        write_image("image.fits", image)
        shape = tuple(np.degrees(beam))
        return bdsf.process_image(
            "image.fits",
            beam=shape,
            beam_spectrum=[shape] * len(image.freq_hz),
            frequency_sp=list(image.freq_hz),
            collapse_wt="unity",
            rms_box=settings.rms_box,
            thresh="hard",
            thresh_isl=settings.thresh_isl,
            thresh_pix=settings.thresh_pix,
            spectralindex_do=True,
            flagchan_rms=False,
            ncores=1,
            quiet=True,
        )


def find_sources(image: ImageCube, settings: SourceFindingSettings) -> Catalogue:
    """Run PyBDSF on a restored, beam-corrected cube, and list a source for each fitted Gaussian."""
    if image.beam is None:
        raise InputError("Source finding needs a restored image, and this one has no beam.")
    found = _run_pybdsf(image, image.beam, settings).gaussians
    grid = image.grid
    x, y = np.reshape([gaussian.centre_pix for gaussian in found], (-1, 2)).T - grid.size // 2
    ra, dec = to_radec(-x * grid.pixel, y * grid.pixel, grid.centre)
    # PyBDSF's pixel angles run from +y towards -x, which is from north to east.
    sizes = np.reshape([gaussian.size_pix for gaussian in found], (-1, 3))
    seen = ellipse.to_covariance(sizes * [grid.pixel, grid.pixel, np.pi / 180])
    beam = ellipse.to_covariance(image.beam)
    growth = np.sqrt(np.linalg.det(seen) / np.linalg.det(beam))
    resolved = growth > settings.resolved_above
    to_source = np.linalg.inv(tangent_projection(ra, dec, grid.centre))
    shape = ellipse.from_covariance(ellipse.transform(to_source, seen - beam))
    peak = np.array([gaussian.peak_flux for gaussian in found], dtype=float)
    index = np.array([getattr(gaussian, "spec_indx", np.nan) for gaussian in found], dtype=float)
    flux = np.where(resolved, peak * growth, peak)
    return Catalogue.power_laws(
        ra, dec, flux, image.freq_hz.mean(), index, shape * resolved[:, None]
    )


def filter_by_index(catalogue: Catalogue, low: float, high: float) -> Catalogue:
    """Drop the sources whose spectral index is out of range, unknown, or exactly zero."""
    index = catalogue.terms[:, 0]
    return catalogue[(index >= low) & (index <= high) & (index != 0)]


def sources_to_subtract(
    image: ImageCube, beam: Array | float, settings: SourceFindingSettings
) -> Catalogue:
    """Find the compact sources in a restored image, and keep those whose spectra are plausible.

    Parameters
    ----------
    image : ImageCube
        In Jy/beam, with a few channels and one restoring beam.
    beam : array [channel, y, x] or float
        The primary beam. With 1, the fluxes that are found are apparent ones.
    settings : SourceFindingSettings
    """
    corrected = correct_for_beam(image, np.broadcast_to(beam, image.data.shape), settings)
    found = find_sources(corrected, settings)
    kept = filter_by_index(found, *settings.index_range)
    logger.info(f"{len(found)} sources found, {len(kept)} kept")
    return kept
