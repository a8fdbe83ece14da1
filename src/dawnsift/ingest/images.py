"""A user's FITS images and PSFs: one cube, or a file for each channel, in any order."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from dawnsift.core.coordinates import separation
from dawnsift.core.cube import VisibilityCube
from dawnsift.core.image import Grid
from dawnsift.core.progress import track
from dawnsift.core.units import ARCSEC, Array
from dawnsift.errors import InputError
from dawnsift.formats.fits_cube import FitsCube
from dawnsift.ingest import STOKES_V, channels, noise
from dawnsift.ingest.cubes import cube_noise, finished
from dawnsift.ingest.dropped import listed_channels
from dawnsift.ingest.selection import measured
from dawnsift.settings.data import Night, NoiseHalves, NoiseSource
from dawnsift.settings.spectra import CellSelection
from dawnsift.spectra.gridding import Cells, a_few, field_grid

PEAK_TOLERANCE = 0.05  # of a PSF's one
HDF5_SUFFIXES = (".h5", ".hdf5")


def _described(grid: Grid) -> str:
    ra, dec = np.degrees(grid.centre)
    return (
        f"{grid.size} pixels of {grid.pixel / ARCSEC:.6g} arcsec about RA {ra:.6f}, Dec {dec:.6f}"
    )


def _require_one_grid(first: FitsCube, second: FitsCube) -> None:
    a, b = first.grid, second.grid
    apart = separation(a.centre, b.centre)
    if a.size != b.size or abs(a.pixel / b.pixel - 1) > 1e-5 or apart > 0.01 * a.pixel:
        raise InputError(
            f"{first.path} and {second.path} are on different grids: the first has "
            f"{_described(a)}, and the second {_described(b)}."
        )


class Stack:
    """FITS files of one kind, such as the PSFs, read as one cube with ascending channels.

    They must have the same grid and unit. `stokes` is as for `FitsCube`.

    Attributes
    ----------
    freq_hz, weight : array [channel]
        Each channel's frequency, and its `FitsCube.weight`.
    """

    def __init__(self, paths: tuple[str, ...], stokes: str) -> None:
        self.files = [FitsCube(path, stokes) for path in paths]
        self.first = self.files[0]
        self.name = paths[0] + (f" (and {len(paths) - 1} more)" if len(paths) > 1 else "")
        for file in self.files:
            _require_one_grid(self.first, file)
            if file.unit[0] != self.first.unit[0]:
                raise InputError(f"{paths[0]} and {file.path} have different units.")
        planes = [(file, n) for file in self.files for n in range(len(file.freq_hz))]
        self._planes = sorted(planes, key=lambda plane: plane[0].freq_hz[plane[1]])
        self.freq_hz = np.array([file.freq_hz[n] for file, n in self._planes])
        self.weight = np.array([np.resize(file.weight, n + 1)[n] for file, n in self._planes])
        for twice in np.flatnonzero(np.diff(self.freq_hz) <= channels.SAME_HZ):
            raise InputError(
                f"{self._planes[twice][0].path} and {self._planes[twice + 1][0].path} both hold "
                f"the channel at {self.freq_hz[twice] / 1e6:.8g} MHz."
            )

    def require(self, images: "Stack", what: str) -> None:
        """Raise an `InputError` unless this stack has the grid and all the channels of `images`.

        `what` names this stack in the message, as "PSF" does.
        """
        _require_one_grid(images.first, self.first)
        if channels.positions(images.freq_hz, self.freq_hz).min() < 0:
            raise InputError(
                f"{self.name}: the {what} is on other channels than the data. It has "
                f"{channels.described(self.freq_hz)}, and {images.name} has "
                f"{channels.described(images.freq_hz)}."
            )

    def squares(self, freq_hz: Array, size: int) -> Iterator[Array]:
        """Yield each frequency's central pixels [size, size], as `FitsCube.square` gives them."""
        for position in track(channels.positions(freq_hz, self.freq_hz), f"{self.name}: channels"):
            file, channel = self._planes[position]
            yield file.square(channel, size)


stack = cache(Stack)  # each band of a run looks at the same headers


class Images:
    """One night's FITS files: its dirty images, their PSFs and any images of the noise.

    Their headers are checked at once. The pixels are read only by `cube`.
    """

    def __init__(self, data: Night) -> None:
        self.dirty, self._data = stack(data.images, "I"), data
        self.psf = stack(data.psf, "I") if data.psf else None
        name, self._unit = self.dirty.name, self.dirty.first.unit[0]
        if self.psf is None and self._unit == "Jy/beam":
            raise InputError(f"{name} is in Jy/beam, so it needs its PSF: set data.psf.")
        if self.psf and self._unit != "Jy/beam":
            raise InputError(f"{name} is in {self._unit}, so it has no PSF: leave data.psf out.")
        for file in self.dirty.files:
            if file.restored and not data.treat_as_dirty:
                raise InputError(
                    f"{file.path} is a restored image, but a dirty one is needed: only that is the "
                    "sky convolved with the PSF. Give the dirty or residual image, or accept the "
                    "error with data.treat_as_dirty."
                )
        if self.psf:
            self.psf.require(self.dirty, "PSF")
        self.noise = self._noise(data.noise)
        for each in self.noise:
            each.require(self.dirty, "noise")
            if each.first.unit[0] != self._unit:
                raise InputError(f"{each.name} and {name} have different units.")

    def _noise(self, setting: NoiseSource) -> list[Stack]:
        """Images of the noise, or those of the even and of the odd time steps, or else none."""
        if setting is None or isinstance(setting, str):
            return [stack(self._data.images, "V")] if setting == STOKES_V else []
        lists = [setting.even, setting.odd] if isinstance(setting, NoiseHalves) else [setting]
        if lists[0][0].lower().endswith(HDF5_SUFFIXES):
            return []
        return [stack(paths, "noise") for paths in lists]

    def _psfs(self, psf: Stack, freq_hz: Array, size: int) -> Iterator[Array]:
        for freq, square in zip(freq_hz, psf.squares(freq_hz, size), strict=True):
            peak = square[size // 2, size // 2]
            if abs(peak - 1) > PEAK_TOLERANCE and square.any():  # NaN and zeros are flags
                raise InputError(
                    f"{psf.name} is not a PSF: at {freq / 1e6:.8g} MHz, its reference pixel is "
                    f"{peak:.3g} and not 1."
                )
            yield square

    def cube(self, settings: CellSelection) -> VisibilityCube:
        """Fourier transform the images into this night's visibilities in K, with their noise.

        The field of the `settings` must lie within the images.
        """
        grid, name = self.dirty.first.grid, self.dirty.name
        chosen = channels.wanted(self.dirty.freq_hz, self._data)
        freq, size = self.dirty.freq_hz[chosen], field_grid(grid, settings.field_deg).size
        cells = Cells(grid, settings, self.psf.squares(a_few(freq), size) if self.psf else ())
        if self.psf:
            sampling = cells.transform(self._psfs(self.psf, freq, size))
        else:  # the PSF is one pixel
            sampling = np.ones((len(freq), len(cells.u)))
        to_kelvin = 1 / size**2 if self._unit == "K" else cells.to_kelvin(sampling, freq)
        weight = sampling.real * self.dirty.weight[chosen, None]
        values = cells.transform(self.dirty.squares(freq, size)) * to_kelvin
        dropped = listed_channels((), self.dirty.freq_hz, self._data, name)
        whole = replace(cells.weighted(values, weight, freq), dropped=dropped)
        cube = measured(whole, self._data, settings, name)
        if not self.noise:
            return finished(cube, cube_noise(cube, self._data), self._data)
        realised, *odd = (
            replace(whole, data=cells.transform(each.squares(freq, size)) * to_kelvin)
            for each in self.noise
        )
        if odd:
            realised = noise.half_difference(realised, odd[0], self.noise[1].name)
        return finished(cube, noise.from_cube(cube, realised, self.noise[0].name), self._data)
