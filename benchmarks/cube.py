"""From FITS cubes of the dirty image and the PSF to a spherical spectrum."""

import contextlib
import io
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from astropy.io import fits

from dawnsift.core.image import Grid, ImageCube
from dawnsift.formats.fits_image import read_images, write_image
from dawnsift.spectra.gridding import grid_visibilities
from dawnsift.spectra.power import DelayTransform, cube_spectra, spherical_bins
from inputs import DEMO
from timing import best_of, installed, row

FREQ = 122e6 + 1e5 * np.arange(121)
K_EDGES = DEMO.spectrum.k_edges


def write_images(folder, size):
    """White noise through a Gaussian PSF, over the demo's field."""
    grid, rng = Grid(size, np.radians(128 / 15) / size, (0.0, -0.5)), np.random.default_rng(size)
    psf = np.exp(-0.5 * (np.hypot(*grid.lm) / grid.pixel) ** 2)
    response = np.fft.rfft2(np.fft.ifftshift(psf))
    dirty = [np.fft.irfft2(response * np.fft.rfft2(rng.normal(size=psf.shape))) for _ in FREQ]
    paths = [Path(folder, name) for name in ("dirty.fits", "psf.fits")]
    for path, data in zip(paths, (dirty, [psf] * len(FREQ)), strict=True):
        write_image(
            path, ImageCube(np.array(data), FREQ, grid, "Jy/beam", weight=np.full(121, 1e9))
        )
        fits.setval(path, "WSCNVIS", value=1e9)
    return paths


def our_cube(dirty, psf, settings):
    return grid_visibilities(read_images([dirty]), read_images([psf]), np.ones(121), settings.cells)


def peer_spectrum(dirty, psf, settings):
    from ps_eor.datacube import CartDataCube
    from ps_eor.pspec import PowerSpectraBuilder

    low, high = settings.shortest, settings.longest
    with contextlib.redirect_stdout(io.StringIO()):
        cube = CartDataCube.load_from_fits_image_and_psf(
            [dirty],
            [psf],
            low,
            high,
            np.radians(settings.field_deg),
            10,
            3.6e6,
            min_weight_ratio=0,
        )
        estimator = PowerSpectraBuilder().get(cube, umin=low, umax=high, primary_beam="no_pb")
        return 1e6 * estimator.get_ps3d(K_EDGES, cube, weighted=False).data


def compare(name, size, longest):
    settings, peer_seconds = replace(DEMO.cube, max_baseline=longest), None
    with tempfile.TemporaryDirectory() as folder:
        job = *write_images(folder, size), settings
        seconds = best_of(
            lambda: cube_spectra(our_cube(*job), settings.baseline_edges, K_EDGES, "hann"), 3
        )
        if installed("ps_eor"):
            cube = our_cube(*job)
            transform = DelayTransform(cube, span=len(FREQ) - 1)  # ps_eor's conventions
            shells = spherical_bins(transform, K_EDGES, np.ones(len(cube.u)))
            ours = shells.delta2(transform.power(cube.data))
            np.testing.assert_allclose(ours, peer_spectrum(*job), rtol=0.01)
            peer_seconds = best_of(lambda: peer_spectrum(*job), 2)
    return row(name, seconds, "ps_eor", peer_seconds)


def rows(full):
    yield compare("cube", 128, 250)
    yield compare("cube_large", 512, 800)
