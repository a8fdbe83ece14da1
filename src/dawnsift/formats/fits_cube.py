"""A user's FITS image or cube, read a plane at a time, so that its size does not matter."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from astropy import units
from astropy.io import fits
from astropy.utils.exceptions import AstropyWarning
from astropy.wcs import WCS

from dawnsift.core.image import Grid
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.faults import reading

MOST_PIXELS = 16384  # along a side
# The codes of a STOKES axis that can stand for each parameter, the preferred first.
STOKES = {"I": (1,), "V": (4,), "noise": (4, 1, 2, 3)}
PARALLEL_HANDS = (-1, -2, -5, -6)
UNITS = {"K": units.K, "Jy/beam": units.Jy / units.beam, "Jy/pixel": units.Jy / units.pix}
SPELLINGS = {"jy": "Jy", "k": "K", "kelvin": "K", "beam": "beam", "pixel": "pixel"}


class FitsCube:
    """One Stokes parameter of a user's FITS image or cube, whose pixels are read on demand.

    Right ascension and declination must be the first two axes. Frequency and Stokes may follow in
    any order.

    Parameters
    ----------
    path : str or Path
    stokes : {"I", "V", "noise"}
        The plane to read. "noise" takes the first of V, I, Q and U that the file has.

    Attributes
    ----------
    weight : array [channel], or a scalar array
        The sum of the visibility weights, or WSClean's count of visibilities, or else one.
    """

    def __init__(self, path: str | Path, stokes: str = "I") -> None:
        self.path = path
        with self._opened() as (hdus, hdu):
            self.header, self.wcs = hdu.header, WCS(hdu.header, naxis=hdu.header["NAXIS"])
            self._shape = hdu.shape[::-1]  # as FITS counts axes
            kinds = [kind.split("-")[0].upper() for kind in self.wcs.wcs.ctype]
            if sorted(kinds[:2]) != ["DEC", "RA"]:
                raise InputError(f"{path}: its first axes are {kinds[:2]}, not RA and DEC.")
            self._swapped = kinds[0] == "DEC"
            if max(self._shape[:2]) > MOST_PIXELS:
                raise InputError(f"{path} is more than {MOST_PIXELS} pixels wide.")
            self._index = [self._choose(n, kind, stokes) for n, kind in enumerate(kinds) if n > 1]
            self._freq_hz = self._values(kinds.index("FREQ")) if "FREQ" in kinds else None
            own = hdus if "FORMAT" in self.header else {}
            self._freq_hz = np.array(own["FREQ"].data, float) if "FREQ" in own else self._freq_hz
            weight = self.header.get("WSCENVIS", self.header.get("WSCNVIS", 1.0))
            self.weight = np.array(own["WEIGHT"].data if "WEIGHT" in own else weight, float)

    @contextmanager
    def _opened(self) -> Iterator[tuple[Any, Any]]:
        with reading(self.path, "a FITS image"), warnings.catch_warnings():
            warnings.simplefilter("ignore", AstropyWarning)
            warnings.filterwarnings("error", "File may have been truncated")
            with fits.open(self.path, memmap=False) as hdus:
                image = next((hdu for hdu in hdus if hdu.is_image and len(hdu.shape) > 1), None)
                if image is None:
                    raise InputError(f"{self.path} holds no image.")
                yield hdus, image

    def _values(self, axis: int) -> Array:
        """The coordinates along an axis, in SI units."""
        pixels = np.arange(self._shape[axis])
        return np.asarray(self.wcs.sub([axis + 1]).wcs_pix2world(pixels, 0)[0])

    def _choose(self, axis: int, kind: str, stokes: str) -> int | None:
        """The plane to take along an axis; None along frequency."""
        if kind == "STOKES":
            codes = np.rint(self._values(axis)).tolist()
            alone = PARALLEL_HANDS if len(codes) == 1 and stokes != "V" else ()
            for code in (*STOKES[stokes], *alone):
                if code in codes:
                    return int(codes.index(code))
            raise InputError(f"{self.path} has no Stokes {stokes} plane: its codes are {codes}.")
        if kind != "FREQ" and self._shape[axis] > 1:
            raise InputError(f"{self.path}: axis {axis + 1} is {kind!r}, not FREQ or STOKES.")
        return None if kind == "FREQ" else 0

    @property
    def has_channels(self) -> bool:
        """Whether the file gives the frequencies of its planes."""
        return self._freq_hz is not None

    @property
    def freq_hz(self) -> Array:
        """The frequencies [channel], in the file's order. Raises `InputError` if it has none."""
        if self._freq_hz is None:
            raise InputError(f"{self.path} has no FREQ axis, so its channel is unknown.")
        return self._freq_hz

    @cached_property
    def unit(self) -> tuple[str, float]:
        """The pixels' unit (K, Jy/beam or Jy/pixel), and the factor that converts them to it."""
        written = str(self.header.get("BUNIT", ""))
        spelt = re.sub("[A-Za-z]+", lambda word: SPELLINGS.get(word[0].lower(), word[0]), written)
        unit = units.Unit(spelt, parse_strict="silent")
        for name, known in UNITS.items():
            if unit.is_equivalent(known):
                return name, float(unit.to(known))
        raise InputError(
            f"{self.path} has unknown units: BUNIT is {written!r}, not one of {', '.join(UNITS)}."
        )

    @property
    def restored(self) -> bool:
        """Whether this is a restored image: one that a CLEAN model was put back into.

        WSClean gives its dirty images a beam too, so its own header keys are checked first.
        """
        if "WSCNITER" in self.header:
            return bool(self.header.get("WSCMINOR")) and "-residual" not in Path(self.path).name
        return bool(self.header.get("BMAJ")) and self.unit[0] == "Jy/beam"

    @cached_property
    def grid(self) -> Grid:
        """The largest square grid about the reference pixel, which is the phase centre."""
        sky = self.wcs.celestial
        matrix = sky.pixel_scale_matrix
        pixel = abs(matrix[0, 0])
        if not np.allclose(np.abs(matrix), pixel * np.eye(2), rtol=0, atol=1e-6 * pixel):
            raise InputError(f"{self.path}: its pixels are rotated, or not square.")
        if sky.wcs.ctype[0][-3:] not in ("SIN", "TAN"):
            raise InputError(f"{self.path}: its projection is {sky.wcs.ctype[0][-3:]}, not SIN.")
        size = 2 * int(min(*self._middle, *(self._shape[:2] - self._middle)))
        if size < 4:
            raise InputError(f"{self.path}: its reference pixel, CRPIX, is at or beyond its edge.")
        ra, dec = np.radians(sky.wcs.crval[[sky.wcs.lng, sky.wcs.lat]])
        return Grid(size, float(np.radians(pixel)), (float(ra), float(dec)))

    @cached_property
    def _reversed(self) -> Array:
        """Which of the first two axes run against a `Grid`'s, where east is left."""
        signs = np.sign(np.diag(self.wcs.celestial.pixel_scale_matrix))
        return np.asarray(signs != ([1, -1] if self._swapped else [-1, 1]), int)

    @cached_property
    def _middle(self) -> Array:
        """How many pixels come before the middle of a square, along the first two axes."""
        return np.asarray(np.floor(self.wcs.celestial.wcs.crpix - 0.5).astype(int) + self._reversed)

    def _rows(self, hdu: Any, channel: int, rows: slice) -> Array:
        index = [int(channel) if each is None else each for each in self._index[::-1]]
        return np.asarray(hdu.section[(*index, rows, slice(None))])

    def plane(self, channel: int) -> Array:
        """Read one channel's whole image, in the file's own orientation and unit."""
        with self._opened() as (_, hdu):
            return self._rows(hdu, channel, slice(None))

    def square(self, channel: int, size: int) -> Array:
        """Read one channel's central pixels [size, size], oriented as a `Grid` and in `unit`."""
        x, y = (slice(start, start + size) for start in self._middle - size // 2)
        across, up = 1 - 2 * self._reversed
        with self._opened() as (_, hdu):
            square = self._rows(hdu, channel, y)[:, x][::up, ::across].astype(float)
        return (square.T if self._swapped else square) * self.unit[1]
