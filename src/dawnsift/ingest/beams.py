"""The primary beam of a user's data. Every beam here is a power beam whose peak is about one."""

from functools import cache, cached_property
from typing import Any

import numpy as np

from dawnsift.core.coordinates import to_radec
from dawnsift.core.image import Grid
from dawnsift.core.units import FWHM_PER_SIGMA, LIGHT_SPEED, Array
from dawnsift.errors import InputError
from dawnsift.settings.data import BeamSetting, GaussianBeamSettings

# A station's diameter in metres, and its beam's width in wavelengths over that. But for the MWA's,
# which is 26 degrees wide at 150 MHz, they are ps_eor's. SKA-Low's is an Airy pattern.
TELESCOPES = {
    "ska_low": (38.0, 1.0335),
    "lofar_hba": (30.75, 1.25),
    "lofar_lba_inner": (32.25, 1.1),
    "lofar_lba_outer": (81.34, 1.1),
    "aartfaac_hba": (5.0, 1.02),
    "nenufar": (25.0, 1.02),
    "mwa": (4.4, 1.0),
}
BEAM_WORDS = ("none", "hera", *TELESCOPES)
# The integral of the square of HERA Phase I's dipole beam, in 1e-5 sr, every 4 MHz from 100 to 200.
# It is that of Fagnoni et al.'s simulation, in hera_pspec 0.5.0's HERA_NF_dipole_power.beamfits.
HERA_MHZ = np.linspace(100, 200, 26)
HERA_SQUARED = (
    *(3641, 3430, 3259, 3084, 2903, 2690, 2539, 2470, 2356, 2210, 2039, 1914, 1841),
    *(1817, 1820, 1818, 1748, 1637, 1528, 1443, 1389, 1366, 1371, 1405, 1462, 1457),
)
FURTHEST_CHANNEL = 0.1  # of the frequency
ANGLES, AZIMUTHS = 720, 36  # that the hemisphere is integrated over


def _nearest(own_hz: Array, freq_hz: float, name: str) -> int:
    """Which of a beam's channels serves at this frequency."""
    channel = int(np.abs(own_hz - freq_hz).argmin())
    if abs(own_hz[channel] / freq_hz - 1) > FURTHEST_CHANNEL:
        raise InputError(f"{name} has no beam near the data's {freq_hz / 1e6:.6g} MHz.")
    return channel


class Beam:
    """A primary beam about the phase centre. This base class is one in every direction."""

    def at(self, azimuth: Array, angle: Array, freq_hz: float) -> Array:
        """The beam's power at an `angle` from its centre and an `azimuth` from east to north.

        Both are in radians, and have the shape of the result.
        """
        return np.ones(angle.shape)

    def power(self, grid: Grid, freq_hz: float) -> Array:
        """The beam's power [y, x] on an image grid. It is NaN beyond the edge of a beam's file."""
        l, m = grid.lm
        return self.at(np.arctan2(m, l), np.arcsin(np.hypot(l, m).clip(max=1)), freq_hz)

    def squared_integral(self, freq_hz: float) -> float:
        """The integral of the beam's square over the sky, in steradians."""
        step = np.pi / 2 / ANGLES
        azimuth, angle = np.meshgrid(
            np.arange(AZIMUTHS) * 2 * np.pi / AZIMUTHS, (np.arange(ANGLES) + 0.5) * step
        )
        squares = self.at(azimuth, angle, freq_hz) ** 2
        return float(np.sum(squares * np.sin(angle)) * step * 2 * np.pi / AZIMUTHS)


class GaussianBeam(Beam):
    """A circular Gaussian beam whose width is the same in every channel."""

    def __init__(self, fwhm_deg: float) -> None:
        self._sigma = np.radians(fwhm_deg) / FWHM_PER_SIGMA

    def at(self, azimuth: Array, angle: Array, freq_hz: float) -> Array:
        return np.asarray(np.exp(-0.5 * (angle / self._sigma) ** 2))


class HeraBeam(Beam):
    """HERA Phase I's beam, as a Gaussian whose square has the same integral as the real one's."""

    def squared_integral(self, freq_hz: float) -> float:
        _nearest(1e6 * HERA_MHZ, freq_hz, "data.beam: hera, which is that of Phase I,")
        return float(1e-5 * np.interp(freq_hz / 1e6, HERA_MHZ, HERA_SQUARED))

    def at(self, azimuth: Array, angle: Array, freq_hz: float) -> Array:
        return np.asarray(np.exp(-np.pi / 2 * angle**2 / self.squared_integral(freq_hz)))


class StationBeam(Beam):
    """The beam of one of the `TELESCOPES`, whose width is proportional to the wavelength.

    It is an Airy pattern for SKA-Low, and a Gaussian for the others.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def at(self, azimuth: Array, angle: Array, freq_hz: float) -> Array:
        diameter, width = TELESCOPES[self._name]
        x = np.sin(angle) * diameter * freq_hz / (width * LIGHT_SPEED)
        if self._name != "ska_low":
            return np.asarray(np.exp(-0.5 * (FWHM_PER_SIGMA * x) ** 2))
        from scipy.special import j1

        x = np.maximum(np.pi * x, 1e-9)
        return np.asarray((2 * j1(x) / x) ** 2)


class ImageBeam(Beam):
    """A beam that is read from a FITS image on the sky, in any projection.

    Only `power` and `squared_integral` use the image. `at` is that of the uniform base class.
    """

    def __init__(self, path: str) -> None:
        from dawnsift.formats.fits_cube import FitsCube

        self._path, self._file = path, FitsCube(path)

    def _plane(self, freq_hz: float) -> Array:
        file = self._file
        channel = _nearest(file.freq_hz, freq_hz, self._path) if file.has_channels else 0
        return file.plane(channel).astype(float)

    def power(self, grid: Grid, freq_hz: float) -> Array:
        from scipy import ndimage

        sky, plane = self._file.wcs.celestial, self._plane(freq_hz)
        ra, dec = np.degrees(to_radec(*grid.lm, grid.centre))
        x, y = sky.world_to_pixel_values(*((ra, dec) if sky.wcs.lng == 0 else (dec, ra)))
        inside = (x >= -1) & (x <= plane.shape[1]) & (y >= -1) & (y <= plane.shape[0])
        beam, places = np.full(x.shape, np.nan), [y[inside], x[inside]]
        beam[inside] = ndimage.map_coordinates(plane, places, order=1, mode="nearest")
        return beam

    def squared_integral(self, freq_hz: float) -> float:
        pixel_sr = self._file.wcs.celestial.proj_plane_pixel_area().to_value("sr")
        return float(np.nansum(self._plane(freq_hz) ** 2) * pixel_sr)


class PyuvdataBeam(Beam):
    """A beam from any file that pyuvdata's `UVBeam` reads, with its zenith at the phase centre."""

    def __init__(self, path: str) -> None:
        self._path = path

    @cached_property
    def _file(self) -> Any:
        from dawnsift.formats.uvbeam import UvBeamFile

        return UvBeamFile(self._path)

    def at(self, azimuth: Array, angle: Array, freq_hz: float) -> Array:
        return self._file.power(azimuth, angle, _nearest(self._file.freq_hz, freq_hz, self._path))


def is_uvbeam(setting: BeamSetting) -> bool:
    """Whether `data.beam` names a file of pyuvdata's, and not a word or an image."""
    from astropy.io import fits

    if not isinstance(setting, str) or setting in BEAM_WORDS:
        return False
    try:
        return "COORDSYS" in (header := fits.getheader(setting)) and "NORMSTD" in header
    except OSError:
        return not setting.lower().removesuffix(".gz").endswith((".fits", ".fit", ".fts"))


_pyuvdata_beam = cache(PyuvdataBeam)  # these files are slow to read


def beam_of(setting: BeamSetting) -> Beam:
    """The beam that `data.beam` names."""
    if isinstance(setting, GaussianBeamSettings):
        return GaussianBeam(setting.gaussian_fwhm_deg)
    if setting is None or setting == "none":
        return Beam()
    if setting in BEAM_WORDS:
        return HeraBeam() if setting == "hera" else StationBeam(setting)
    return _pyuvdata_beam(setting) if is_uvbeam(setting) else ImageBeam(setting)


def field_beam(setting: BeamSetting, grid: Grid, freq_hz: Array) -> Array:
    """The beam [y, x] over the analysed field, at the middle of the band."""
    power = beam_of(setting).power(grid, (freq_hz[0] + freq_hz[-1]) / 2)
    if np.isnan(power).any():
        ra, dec = np.degrees(grid.centre)
        raise InputError(
            f"{setting} does not cover the data's field, {np.degrees(grid.size * grid.pixel):.3g} "
            f"degrees wide about RA {ra:.4f}, Dec {dec:.4f}."
        )
    if not 0.01 < power.max() < 1.5:
        raise InputError(
            f"{setting} peaks at {power.max():.3g}, but a power beam peaks at about 1."
        )
    return power


def squared_integrals(setting: BeamSetting, freq_hz: Array) -> Array:
    """The integral [channel] of the beam's square in steradians, as a smooth function of frequency.

    The data are divided by it, so any kink would spread their foregrounds to high delays.
    """
    beam, nodes = beam_of(setting), np.linspace(freq_hz[0], freq_hz[-1], 9)
    logarithms = np.log([beam.squared_integral(freq) for freq in nodes])
    return np.asarray(np.exp(np.polynomial.Polynomial.fit(nodes, logarithms, 2)(freq_hz)))
