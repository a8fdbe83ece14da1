"""One reader for every file that describes a sky."""

from pathlib import Path

from dawnsift.catalogue import Catalogue
from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.formats.fits_image import read_image
from dawnsift.image import ImageCube
from dawnsift.units import Array


def read_sky(path: str | Path, freq_hz: Array, terms: int | None = None) -> Catalogue | ImageCube:
    """A catalogue, or pixels in Jy on these channels. `terms` is as for `as_fluxes`."""
    if str(path).endswith(".catalogue.fits"):
        return read_catalogue(path)
    return read_image(path).as_fluxes(freq_hz, terms)
