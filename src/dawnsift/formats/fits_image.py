"""FITS images with the axes that WSClean writes: RA, Dec, frequency and Stokes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from astropy.io import fits

from dawnsift.core.image import Grid, ImageCube
from dawnsift.errors import InputError
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic

UNITS = {unit.upper(): unit for unit in ("K", "Jy/pixel", "Jy/beam", "")}
BEAM_KEYS = ("BMAJ", "BMIN", "BPA")


def axis_keys(grid: Grid, first_hz: float, step_hz: float) -> dict[str, object]:
    """The FITS header keys that describe the four axes: RA, Dec, frequency and Stokes."""
    middle, step = grid.size // 2 + 1, np.degrees(grid.pixel)
    axes = [
        ("RA---SIN", middle, np.degrees(grid.centre[0]), -step, "deg"),
        ("DEC--SIN", middle, np.degrees(grid.centre[1]), step, "deg"),
        ("FREQ", 1, first_hz, step_hz, "Hz"),
        ("STOKES", 1, 1.0, 1.0, ""),
    ]
    return {
        f"{key}{number}": value
        for number, axis in enumerate(axes, 1)
        for key, value in zip(("CTYPE", "CRPIX", "CRVAL", "CDELT", "CUNIT"), axis, strict=True)
    }


def write_image(path: str | Path, image: ImageCube) -> None:
    """Write an image cube as FITS, in single precision.

    The weights go in an extension, as do the channels' frequencies if they are unevenly spaced.
    """
    hdus = fits.HDUList(fits.PrimaryHDU(np.asarray(image.data, dtype=np.float32)[None]))
    header, freq = hdus[0].header, image.freq_hz
    header.update(axis_keys(image.grid, freq[0], freq[1] - freq[0] if len(freq) > 1 else 1.0))
    header.update(BUNIT=image.unit, RADESYS="FK5", EQUINOX=2000.0, FORMAT=versions.stamp("image"))
    if image.beam is not None:
        header.update(zip(BEAM_KEYS, np.degrees(image.beam), strict=True))
    if image.weight is not None:
        hdus.append(fits.ImageHDU(np.asarray(image.weight, dtype=float), name="WEIGHT"))
    if np.abs(np.diff(freq, 2)).max(initial=0) > 1:
        hdus.append(fits.ImageHDU(np.asarray(freq, dtype=float), name="FREQ"))
    with atomic(path) as partial:
        hdus.writeto(partial)


def read_image(path: str | Path) -> ImageCube:
    """Read one of our cubes or one of WSClean's images. The pixels stay on disk until used."""
    with fits.open(path, memmap=True) as hdus:
        header, data = hdus[0].header, hdus[0].data[0]
        weight = np.array(hdus["WEIGHT"].data, dtype=float) if "WEIGHT" in hdus else None
        freq = header["CRVAL3"] + (np.arange(len(data)) + 1 - header["CRPIX3"]) * header["CDELT3"]
        freq = np.array(hdus["FREQ"].data, dtype=float) if "FREQ" in hdus else freq
    if "FORMAT" in header:
        versions.require("image", header["FORMAT"], path)
    if "WSCIMGWG" in header:
        weight = np.array([header["WSCIMGWG"]], dtype=float)
    unit = str(header.get("BUNIT", "")).upper()
    if unit not in UNITS:
        raise InputError(f"{path}: BUNIT is {unit!r}, not one of {', '.join(UNITS.values())}.")
    centre = (np.radians(header["CRVAL1"]), np.radians(header["CRVAL2"]))
    return ImageCube(
        data,
        freq,
        Grid(data.shape[-1], np.radians(header["CDELT2"]), centre),
        UNITS[unit],
        np.radians([header[key] for key in BEAM_KEYS]) if header.get("BMAJ") else None,
        weight,
    )


def read_images(paths: Sequence[str | Path]) -> ImageCube:
    """Read files that each hold some of the channels, and join them in the order given."""
    parts = [read_image(path) for path in paths]
    weights = [part.weight for part in parts if part.weight is not None]
    return replace(
        parts[0],
        data=np.concatenate([part.data for part in parts]) if parts[1:] else parts[0].data,
        freq_hz=np.concatenate([part.freq_hz for part in parts]),
        weight=np.concatenate(weights) if weights else None,
    )
