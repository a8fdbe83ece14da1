"""What an imager must do. `embedded` and `wsclean.WSClean` are the two engines."""

from typing import Protocol

from dawnsift.core.image import ImageCube
from dawnsift.imaging.dataset import Dataset
from dawnsift.imaging.restore import Deconvolution
from dawnsift.settings.imaging import CleanRecipe, ImageSettings


class Imager(Protocol):
    """An engine that images and deconvolves visibilities."""

    def image(self, dataset: Dataset, image: ImageSettings, psf: bool = False) -> ImageCube:
        """Make each channel's dirty image [channel, y, x] in Jy/beam or, with `psf`, its PSF."""

    def clean(
        self,
        dataset: Dataset,
        image: ImageSettings,
        recipe: CleanRecipe,
        channels: int | None = None,
    ) -> Deconvolution:
        """Deconvolve the first `channels` of a data set with CLEAN, or all of them."""
