"""The primary beam of a user's data: none, a named telescope's, or a FITS file's."""

import numpy as np

from dawnsift.coordinates import to_radec
from dawnsift.errors import InputError
from dawnsift.image import Grid
from dawnsift.units import FWHM_PER_SIGMA, LIGHT_SPEED, Array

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
BEAM_WORDS = ("none", *TELESCOPES)
FURTHEST_CHANNEL = 0.1  # of the frequency


def _from_fits(path: str, grid: Grid, freq_hz: float) -> Array:
    from scipy import ndimage

    from dawnsift.formats.fits_cube import FitsCube

    file, channel = FitsCube(path), 0
    if file.has_channels:
        channel = int(np.abs(file.freq_hz - freq_hz).argmin())
        if abs(file.freq_hz[channel] / freq_hz - 1) > FURTHEST_CHANNEL:
            raise InputError(f"{path} has no beam near the data's {freq_hz / 1e6:.6g} MHz.")
    sky, plane = file.wcs.celestial, file.plane(channel).astype(float)
    ra, dec = np.degrees(to_radec(*grid.lm, grid.centre))
    x, y = sky.world_to_pixel_values(*((ra, dec) if sky.wcs.lng == 0 else (dec, ra)))
    inside = (x >= -1) & (x <= plane.shape[1]) & (y >= -1) & (y <= plane.shape[0])
    beam = np.full(x.shape, np.nan)
    beam[inside] = ndimage.map_coordinates(plane, [y[inside], x[inside]], order=1, mode="nearest")
    return beam


def beam_power(beam: str | None, grid: Grid, freq_hz: float) -> Array:
    """The factor [y, x] on the sky's brightness. It is NaN where a file does not reach."""
    if beam is None or beam == "none":
        return np.ones((grid.size, grid.size))
    if beam not in TELESCOPES:
        return _from_fits(beam, grid, freq_hz)
    diameter, width = TELESCOPES[beam]
    x = np.hypot(*grid.lm) * diameter * freq_hz / (width * LIGHT_SPEED)
    if beam != "ska_low":
        return np.asarray(np.exp(-0.5 * (FWHM_PER_SIGMA * x) ** 2))
    from scipy.special import j1

    x = np.maximum(np.pi * x, 1e-9)
    return np.asarray((2 * j1(x) / x) ** 2)


def field_beam(beam: str | None, grid: Grid, freq_hz: Array) -> Array:
    """The beam over the analysed field, at the middle of the band."""
    power = beam_power(beam, grid, (freq_hz[0] + freq_hz[-1]) / 2)
    if np.isnan(power).any():
        ra, dec = np.degrees(grid.centre)
        raise InputError(
            f"{beam} does not cover the data's field, {np.degrees(grid.size * grid.pixel):.3g} "
            f"degrees wide about RA {ra:.4f}, Dec {dec:.4f}."
        )
    if not 0.01 < power.max() < 1.5:
        raise InputError(f"{beam} peaks at {power.max():.3g}, but a power beam peaks at about 1.")
    return power
