"""One reader and one writer for a sky, be it a catalogue or pixels."""

from pathlib import Path

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.image import ImageCube
from dawnsift.core.units import Array
from dawnsift.formats.fits_catalogue import read_catalogue, write_catalogue
from dawnsift.formats.fits_image import read_image, write_image


def read_sky(path: str | Path, freq_hz: Array, terms: int | None = None) -> Catalogue | ImageCube:
    """Read a sky: a catalogue if the name ends in .catalogue.fits, and otherwise an image cube.

    An image cube is returned in Jy/pixel on the channels `freq_hz`. For `terms`, see
    `ImageCube.as_fluxes`.
    """
    if str(path).endswith(".catalogue.fits"):
        return read_catalogue(path)
    return read_image(path).as_fluxes(freq_hz, terms)


def write_sky(path: str | Path, sky: Catalogue | ImageCube) -> None:
    """Write a catalogue or an image cube as FITS.

    For `read_sky` to recognise a catalogue, its name must end in .catalogue.fits.
    """
    if isinstance(sky, Catalogue):
        write_catalogue(path, sky)
    else:
        write_image(path, sky)
