"""The Gaussian restoring beam, and the restored image."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage, signal

from dawnsift.core import ellipse
from dawnsift.core.catalogue import Catalogue
from dawnsift.core.image import ImageCube
from dawnsift.core.units import Array

MAIN_LOBE = 0.3  # of the peak


@dataclass(frozen=True)
class Deconvolution:
    """The result of CLEAN.

    Attributes
    ----------
    model : ImageCube or Catalogue
        The apparent flux that was found: images [sub-band, y, x] in Jy/pixel, or a source list.
    restored : ImageCube
        The model convolved with the restoring beam, plus the residual, in Jy/beam.
    psf : ImageCube
        The point spread function of each sub-band.
    """

    model: ImageCube | Catalogue  # of apparent flux
    restored: ImageCube
    psf: ImageCube


def fit_beam(psf: ImageCube) -> Array:
    """Fit a Gaussian restoring beam to the main lobe of the PSF, averaged over its channels.

    It returns the major FWHM, the minor FWHM and the position angle east of north, in radians.
    """
    mean, middle = psf.data.mean(axis=0), psf.grid.size // 2
    islands, _ = ndimage.label(mean > MAIN_LOBE)
    lobe = islands == islands[middle, middle]
    lobe[middle - 1 : middle + 2, middle - 1 : middle + 2] = True
    (l, m), height = (axis[lobe] for axis in psf.grid.lm), np.maximum(mean[lobe], 1e-3)
    design = np.c_[l**2, 2 * l * m, m**2] * height[:, None]
    a, b, c = np.linalg.lstsq(design, -2 * np.log(height) * height)[0]
    return ellipse.from_covariance(np.linalg.inv([[a, b], [b, c]]))


def restore(model: ImageCube, residual: ImageCube, beam: Array) -> ImageCube:
    """Convolve a model in Jy/pixel with the restoring beam, and add the residual in Jy/beam.

    `beam` is the shape that `fit_beam` returns.
    """
    offsets = np.stack(model.grid.lm, axis=-1)[1:, 1:]  # odd, so that it has a central pixel
    inverse = np.linalg.inv(ellipse.to_covariance(beam))
    kernel = np.exp(-0.5 * np.sum(offsets @ inverse * offsets, axis=-1))
    smooth = signal.fftconvolve(model.data, kernel[None], mode="same", axes=(1, 2))
    return replace(residual, data=smooth + residual.data, beam=beam)
