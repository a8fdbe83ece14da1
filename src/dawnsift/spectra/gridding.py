"""From dirty images to gridded visibilities in kelvin."""

from collections.abc import Callable

import numpy as np

from dawnsift.cube import VisibilityCube
from dawnsift.errors import InputError
from dawnsift.image import Grid, ImageCube
from dawnsift.units import Array, Settings, jy_per_kelvin


def field_grid(grid: Grid, field_deg: float) -> Grid:
    """The central part of a grid that is analysed."""
    return Grid(2 * round(np.radians(field_deg) / grid.pixel / 2), grid.pixel, grid.centre)


def _transform(images: Array, window: Array, waves: Array) -> Array:
    """Sums [channel, v, u] over the central pixels of image x window x exp(+2 pi i (ul + vm)).

    `waves` are in cycles a pixel. The window sets how many pixels are used along each axis.
    """
    offsets = np.arange(len(window)) - len(window) // 2
    used = slice(offsets[0] + images.shape[-1] // 2, offsets[-1] + images.shape[-1] // 2 + 1)
    series = np.exp(2j * np.pi * np.outer(waves, offsets)) * window
    return np.array([series @ image[used, used] @ series.conj().T for image in images])


def grid_visibilities(
    dirty: ImageCube,
    psf: ImageCube,
    noise_rms_jy: Array,
    settings: Settings,
    beam: Array | None = None,
    taper: Callable[[Array, Array], Array] | None = None,
) -> VisibilityCube:
    """FFT(image) / FFT(PSF) over the central field. A spatial taper would correlate cells.

    The noise follows from the PSF, the number of visibilities and `noise_rms_jy`, that of one
    visibility in each channel. `beam` is the primary beam over the field, and `taper` the factor
    that the imaging weights had at each u and v. `settings` are those of `cube`.
    """
    if dirty.weight is None:
        raise InputError("The dirty image lacks its sum of weights, so its noise is unknown.")
    size = field_grid(dirty.grid, settings["field_deg"]).size
    field = size * dirty.grid.pixel
    reach = min(size // 2 - 1, int(settings["max_baseline"] * field))
    steps = np.arange(-reach, reach + 1)
    u, v = np.meshgrid(steps / field, steps / field)
    length = np.hypot(u, v)
    wanted = (length >= settings["min_baseline"]) & (length <= settings["max_baseline"])
    wanted &= (v > 0) | ((v == 0) & (u > 0))
    u, v = u[wanted], v[wanted]

    def cells(images: Array, window: Array) -> Array:
        return _transform(images, window, steps / size)[:, wanted]

    sampling = cells(psf.data, np.ones(size)).real
    # Pixel noise has the PSF as its covariance, so a cell's variance is the transform of the PSF
    # times the number of pairs of pixels at each separation.
    lags = min(size, psf.grid.size // 2) - 1
    pairs = cells(psf.data, size - np.abs(np.arange(-lags, lags + 1))).real
    jy_variance = (
        pairs / 2 * (noise_rms_jy**2 / dirty.weight)[:, None] * (taper(u, v) if taper else 1)
    )
    # A cell that few visibilities fall in is mostly the sidelobes of its neighbours.
    kept = np.all((pairs > 0) & (sampling > settings["min_sampling"] * pairs / size**2), axis=0)
    kept &= np.all(sampling * dirty.weight[:, None] > size**2, axis=0)
    if not kept.any():
        raise InputError("No uv cell between cube.min_baseline and cube.max_baseline is sampled.")
    to_kelvin = 1 / (sampling[:, kept] * jy_per_kelvin(dirty.freq_hz, field**2)[:, None])
    square = np.ones(1) if beam is None else beam**2
    return VisibilityCube(
        cells(dirty.data, np.ones(size))[:, kept] * to_kelvin,
        jy_variance[:, kept] * to_kelvin**2,
        dirty.freq_hz,
        u[kept],
        v[kept],
        field,
        float(square.mean()),
        float(np.mean(square**2) / square.mean() ** 2),
    )
