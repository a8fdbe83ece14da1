"""FITS images with the axes that WSClean writes: RA, Dec, frequency and Stokes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from astropy.io import fits

from dawnsift.errors import InputError
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic
from dawnsift.image import Grid, ImageCube

UNITS = {unit.upper(): unit for unit in ("K", "Jy/pixel", "Jy/beam", "")}
BEAM_KEYS = ("BMAJ", "BMIN", "BPA")


def write_image(path: str | Path, image: ImageCube) -> None:
    """Write a cube whose channels are evenly spaced. Weights go in a second extension."""
    grid, freq = image.grid, image.freq_hz
    middle, step = grid.size // 2 + 1, np.degrees(grid.pixel)
    axes = [
        ("RA---SIN", middle, np.degrees(grid.centre[0]), -step, "deg"),
        ("DEC--SIN", middle, np.degrees(grid.centre[1]), step, "deg"),
        ("FREQ", 1, freq[0], freq[1] - freq[0] if len(freq) > 1 else 1.0, "Hz"),
        ("STOKES", 1, 1.0, 1.0, ""),
    ]
    hdus = fits.HDUList(fits.PrimaryHDU(np.asarray(image.data, dtype=np.float32)[None]))
    header = hdus[0].header
    for number, axis in enumerate(axes, 1):
        for key, value in zip(("CTYPE", "CRPIX", "CRVAL", "CDELT", "CUNIT"), axis, strict=True):
            header[f"{key}{number}"] = value
    header.update(BUNIT=image.unit, RADESYS="FK5", EQUINOX=2000.0, FORMAT=versions.stamp("image"))
    if image.beam is not None:
        header.update(zip(BEAM_KEYS, np.degrees(image.beam), strict=True))
    if image.weight is not None:
        hdus.append(fits.ImageHDU(np.asarray(image.weight, dtype=float), name="WEIGHT"))
    with atomic(path) as partial:
        hdus.writeto(partial)


def read_image(path: str | Path) -> ImageCube:
    """Read one of our cubes or one of WSClean's images. The pixels stay on disk until used."""
    with fits.open(path, memmap=True) as hdus:
        header, data = hdus[0].header, hdus[0].data[0]
        weight = np.array(hdus["WEIGHT"].data, dtype=float) if "WEIGHT" in hdus else None
    if "FORMAT" in header:
        versions.require("image", header["FORMAT"], path)
    if "WSCIMGWG" in header:
        weight = np.array([header["WSCIMGWG"]], dtype=float)
    unit = str(header.get("BUNIT", "")).upper()
    if unit not in UNITS:
        raise InputError(f"{path}: BUNIT is {unit!r}, not one of {', '.join(UNITS.values())}.")
    centre = (np.radians(header["CRVAL1"]), np.radians(header["CRVAL2"]))
    channels = np.arange(len(data)) + 1 - header["CRPIX3"]
    return ImageCube(
        data,
        header["CRVAL3"] + channels * header["CDELT3"],
        Grid(data.shape[-1], np.radians(header["CDELT2"]), centre),
        UNITS[unit],
        np.radians([header[key] for key in BEAM_KEYS]) if header.get("BMAJ") else None,
        weight,
    )


def read_images(paths: Sequence[str | Path]) -> ImageCube:
    """Join files that each hold some of the channels, in the order given."""
    parts = [read_image(path) for path in paths]
    weights = [part.weight for part in parts if part.weight is not None]
    return replace(
        parts[0],
        data=np.concatenate([part.data for part in parts]),
        freq_hz=np.concatenate([part.freq_hz for part in parts]),
        weight=np.concatenate(weights) if weights else None,
    )
