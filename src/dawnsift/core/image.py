"""Square images in the SIN projection, with a frequency axis."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dawnsift.core.coordinates import Direction, complete_lmn
from dawnsift.core.units import Array, jy_per_kelvin


@dataclass(frozen=True)
class Grid:
    """The pixels of a square image in the SIN projection.

    Arrays on it are [y, x], as FITS orders them: north is up and east is left.

    Attributes
    ----------
    size : int
        The number of pixels along a side. Pixel `size // 2` is the centre.
    pixel : float
        The side of a pixel in direction cosines, which near the centre are radians.
    centre : (float, float)
        The right ascension and declination of the phase centre, in radians.
    """

    size: int
    pixel: float  # in direction cosines
    centre: Direction

    @property
    def offsets(self) -> Array:
        """The direction cosine m of each row, as [size]. It is also -l of each column."""
        return (np.arange(self.size) - self.size // 2) * self.pixel

    @property
    def lm(self) -> tuple[Array, Array]:
        """The direction cosines l and m of every pixel, each as [y, x]."""
        l, m = np.meshgrid(-self.offsets, self.offsets)
        return l, m

    def within(self, radius: float) -> Array:
        """A mask [y, x] of the pixels that lie within `radius` radians of the centre."""
        return np.hypot(*self.lm) <= np.sin(radius)

    @property
    def longest_baseline(self) -> float:
        """The largest u or v that the pixels can hold (the Nyquist limit), in wavelengths."""
        return 0.5 / self.pixel


@dataclass(frozen=True)
class ImageCube:
    """Images of one field, with a plane for each channel.

    Attributes
    ----------
    data : array [channel, y, x]
    freq_hz : array [channel]
    grid : Grid
    unit : str
        `K`, `Jy/pixel` or `Jy/beam`. It is empty for a beam pattern.
    beam : array [3] or None
        The restoring beam's major FWHM, minor FWHM and position angle, in radians.
    weight : array [channel] or None
        The sum of the visibility weights.
    """

    data: Array
    freq_hz: Array
    grid: Grid
    unit: str
    beam: Array | None = None  # the restoring beam's shape; dirty images have none
    weight: Array | None = None  # sum of the visibility weights in each channel

    def as_fluxes(self, freq_hz: Array, terms: int | None = None) -> Self:
        """Turn this sky model, in K or Jy/pixel, into one in Jy/pixel on other channels.

        Parameters
        ----------
        freq_hz : array [channel]
            The new channels.
        terms : int, optional
            Each pixel follows a polynomial in frequency of this many terms, fitted to this cube's
            channels. By default the nearest channel is taken.
        """
        if terms is None:
            planes = self.data[np.abs(self.freq_hz - freq_hz[:, None]).argmin(axis=1)].astype(float)
        else:
            middle = self.freq_hz.mean()
            known, wanted = (np.vander(f / middle - 1, terms) for f in (self.freq_hz, freq_hz))
            planes = np.tensordot(wanted @ np.linalg.pinv(known), self.data, 1)
        if self.unit == "K":
            n = complete_lmn(*self.grid.lm)[..., 2]
            planes *= jy_per_kelvin(freq_hz, self.grid.pixel**2)[:, None, None]
            planes /= n
        return replace(self, data=planes, freq_hz=freq_hz, unit="Jy/pixel")
