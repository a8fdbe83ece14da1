"""Square images in the SIN projection, with a frequency axis."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dawnsift.core.coordinates import Direction, complete_lmn
from dawnsift.core.units import Array, jy_per_kelvin


@dataclass(frozen=True)
class Grid:
    """Pixels [y, x] as FITS orders them: north is up, east is left, and size // 2 is the centre."""

    size: int
    pixel: float  # in direction cosines
    centre: Direction

    @property
    def offsets(self) -> Array:
        """m of each row, which is also -l of each column."""
        return (np.arange(self.size) - self.size // 2) * self.pixel

    @property
    def lm(self) -> tuple[Array, Array]:
        l, m = np.meshgrid(-self.offsets, self.offsets)
        return l, m

    def within(self, radius: float) -> Array:
        """Which pixels lie within an angle of the centre."""
        return np.hypot(*self.lm) <= np.sin(radius)

    @property
    def longest_baseline(self) -> float:
        """The Nyquist limit, in wavelengths."""
        return 0.5 / self.pixel


@dataclass(frozen=True)
class ImageCube:
    """Images [channel, y, x], in `K`, `Jy/pixel` or `Jy/beam`. A beam pattern has no unit."""

    data: Array
    freq_hz: Array
    grid: Grid
    unit: str
    beam: Array | None = None  # the restoring beam's shape; dirty images have none
    weight: Array | None = None  # sum of the visibility weights in each channel

    def as_fluxes(self, freq_hz: Array, terms: int | None = None) -> Self:
        """A sky model in Jy/pixel on other channels.

        With `terms`, each pixel follows a polynomial of that many terms through this cube's
        channels. Without, its nearest channel is taken.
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
