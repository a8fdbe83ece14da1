"""Between dirty images and gridded visibilities in kelvin."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.fft import fft, rfft

from dawnsift.core.cube import VisibilityCube, WeightedCube
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.units import Array, jy_per_kelvin
from dawnsift.errors import InputError
from dawnsift.settings.spectra import CellSelection
from dawnsift.spectra.edge import EDGE_DEG, edge_profile, has_far_baselines


def field_grid(grid: Grid, field_deg: float) -> Grid:
    """The central part of a grid that is analysed."""
    return Grid(2 * round(np.radians(field_deg) / grid.pixel / 2), grid.pixel, grid.centre)


def a_few(channels: Array) -> Array:
    """Four to seven evenly spaced entries along the first axis, or all if there are fewer."""
    return channels[:: max(1, len(channels) // 4)]


def beam_factors(beam: Array, window: Array | None) -> dict[str, Any]:
    """The fields `beam_mean_square`, `beam_correlation` and `window` of a `VisibilityCube`.

    `beam` [y, x] is the primary beam over the field, and `window` [y, x] any taper on the field.
    """
    beam = beam if window is None else beam * window
    mean_square = float(np.mean(beam**2))
    return {
        "beam_mean_square": mean_square,
        "beam_correlation": float(np.mean(beam**4)) / mean_square**2,
        "window": window,
    }


def _central(image: Array, before: int, after: int) -> Array:
    used = slice(len(image) // 2 - before, len(image) // 2 + after)
    return image[used, used]


class Cells:
    """The uv cells of an image's central field, and the Fourier transform onto them.

    They cover half of the uv plane, within the selected range of baseline lengths.

    Parameters
    ----------
    grid : Grid
        The pixels of the whole image.
    settings : CellSelection
    psfs : iterable of arrays [y, x]
        Those of a few channels. Unless `settings.edge_deg` is set, they decide whether the field's
        edge is tapered.

    Attributes
    ----------
    grid : Grid
        The pixels of the central field.
    field : float
        The side of that field, in radians.
    window : array [y, x] or None
        The taper on the field, if it has one.
    u, v : array [cell]
        In wavelengths.
    """

    def __init__(self, grid: Grid, settings: CellSelection, psfs: Iterable[Array] = ()) -> None:
        self.grid = field_grid(grid, settings.field_deg)
        self.field, half = self.grid.size * grid.pixel, self.grid.size // 2
        if (edge_deg := settings.edge_deg) is None:
            fields = (_central(psf, half, half) for psf in psfs)
            edge_deg = EDGE_DEG * has_far_baselines(fields, self.grid, settings.max_baseline)
        self._profile = edge_profile(self.grid, edge_deg)
        self.window = np.outer(self._profile, self._profile) if edge_deg else None
        reach = min(half - 1, int(settings.max_baseline * self.field))
        u, v = np.meshgrid(np.arange(-reach, reach + 1), np.arange(reach + 1))
        length = np.hypot(u / self.field, v / self.field)
        wanted = (length >= settings.min_baseline) & (length <= settings.max_baseline)
        wanted &= (v > 0) | (u > 0)
        self._steps = u[wanted], v[wanted]
        self.u, self.v = u[wanted] / self.field, v[wanted] / self.field

    def _fourier(self, planes: Iterable[Array]) -> Array:
        """Of planes as wide as the field, whose first pixel is at the phase centre."""
        (u, v), rows = self._steps, self._steps[1].max(initial=0) + 1
        return np.array([fft(rfft(each, axis=0)[:rows])[v, -u] for each in planes]).conj()

    def transform(self, images: Iterable[Array]) -> Array:
        """Fourier transform an image [y, x] for each channel, to give [channel, cell].

        Each value is the sum over the field's pixels of image x window x exp(+2 pi i (ul + vm)).
        """
        half, (u, v) = self.grid.size // 2, self._steps
        window = np.float64(1) if self.window is None else self.window
        fields = (_central(image, half, half) * window for image in images)
        return np.asarray(self._fourier(fields) * (-1.0) ** (u + v))

    def pairs(self, psf: ImageCube) -> Array:
        """The variance [channel, cell] of the transform of noise whose pixels have variance 1.

        The noise in a dirty image has the PSF as its covariance. So this is the transform of the
        PSF times the number of pairs of pixels at each separation. Separations that differ by the
        field's width have the same phase, and are added together.
        """
        size = self.grid.size
        lags = min(size, psf.grid.size // 2) - 1
        line = np.correlate(self._profile, self._profile, "full")[size - 1 - lags : size + lags]
        counts, canvas = np.outer(line, line), np.zeros((2 * size, 2 * size))

        def folded(image: Array) -> Array:
            np.multiply(_central(image, lags, lags + 1), counts, _central(canvas, lags, lags + 1))
            rows = canvas[:size] + canvas[size:]
            return rows[:, :size] + rows[:, size:]

        return self._fourier(map(folded, psf.data)).real

    @property
    def pixels(self) -> float:
        """The sum of the squared taper over the field, or the number of pixels if it has none.

        This is the variance of the transform of white noise of unit variance.
        """
        return float(np.sum(self._profile**2) ** 2)

    def to_kelvin(self, sampling: Array, freq_hz: Array) -> Array:
        """The factor [channel, cell] that turns the transform of an image in Jy/beam into kelvin.

        `sampling` [channel, cell] is the transform of the PSF. The factor is NaN for an empty cell.
        """
        per_kelvin = sampling * jy_per_kelvin(freq_hz, self.field**2)[:, None]
        empty = np.full_like(per_kelvin, np.nan)
        return np.divide(1, per_kelvin, empty, where=sampling.real > 0)

    def weighted(self, data: Array, weight: Array, freq_hz: Array) -> WeightedCube:
        """Make a `WeightedCube` on these cells. `data`, in K, and `weight` are [channel, cell]."""
        axes = freq_hz, self.u, self.v, self.field, self.grid.centre
        return WeightedCube(data, weight, *axes, self.window)


def grid_visibilities(
    dirty: ImageCube,
    psf: ImageCube,
    noise_rms_jy: Array,
    settings: CellSelection,
    beam: Array | None = None,
    taper: Callable[[Array, Array], Array] | None = None,
) -> VisibilityCube:
    """Turn dirty images into visibilities in kelvin: FFT(image) / FFT(PSF) over the central field.

    The noise follows from the PSF, the number of visibilities and the noise of one of them. Cells
    that are poorly sampled in any channel are left out.

    Parameters
    ----------
    dirty, psf : ImageCube
        In Jy/beam. The dirty image must have its sums of weights.
    noise_rms_jy : array [channel]
        The noise in the real or the imaginary part of one visibility of unit weight.
    settings : CellSelection
    beam : array [y, x], optional
        The primary beam over the central field.
    taper : callable, optional
        Given u and v [cell] in wavelengths, it returns the factor that the imaging weights had.

    Raises
    ------
    InputError
        If the sums of weights are missing, or if no cell is sampled.
    """
    if dirty.weight is None:
        raise InputError("The dirty image lacks its sum of weights, so its noise is unknown.")
    cells = Cells(dirty.grid, settings, a_few(psf.data))
    sampling, pairs, pixels = cells.transform(psf.data).real, cells.pairs(psf), cells.pixels
    jy_variance = pairs / 2 * (noise_rms_jy**2 / dirty.weight)[:, None]
    jy_variance *= taper(cells.u, cells.v) if taper else 1
    # A cell that few visibilities fall in is mostly the sidelobes of its neighbours.
    kept = np.all((pairs > 0) & (sampling > settings.min_sampling * pairs / pixels), axis=0)
    kept &= np.all(sampling * dirty.weight[:, None] > pixels, axis=0)
    if not kept.any():
        raise InputError("No uv cell between cube.min_baseline and cube.max_baseline is sampled.")
    to_kelvin = cells.to_kelvin(sampling[:, kept], dirty.freq_hz)
    return VisibilityCube(
        cells.transform(dirty.data)[:, kept] * to_kelvin,
        jy_variance[:, kept] * to_kelvin**2,
        dirty.freq_hz,
        cells.u[kept],
        cells.v[kept],
        cells.field,
        **beam_factors(np.ones(1) if beam is None else beam, cells.window),
        centre=dirty.grid.centre,
    )


def to_images(cube: VisibilityCube) -> ImageCube:
    """Transform a gridded cube back into images in K.

    They show the sky times the primary beam, with only the Fourier modes that the cube holds.
    """
    grid = cube.image_grid
    x, y = (np.rint(axis * cube.field).astype(int) for axis in (cube.u, -cube.v))
    plane = np.zeros((grid.size, grid.size), complex)
    images = np.empty((len(cube.data), *plane.shape), np.float32)
    for image, values in zip(images, cube.data, strict=True):
        plane[y, x] = values
        image[...] = 2 * np.fft.fftshift(np.fft.ifft2(plane, norm="forward").real)
    return ImageCube(images, cube.freq_hz, grid, "K")
