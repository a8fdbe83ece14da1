"""The settings of the images, and of the subtraction of sources."""

from typing import Annotated, ClassVar

import numpy as np

from dawnsift.core.units import ARCSEC, FWHM_PER_SIGMA, Array
from dawnsift.settings.declare import (
    Allowed,
    Count,
    Fraction,
    Group,
    NotNegative,
    Number,
    Positive,
    group,
    setting,
)


@group
class ImageSettings(Group):
    """The naturally weighted images, for CLEAN and for the power spectrum.

    They are REDUCED from 1024 pixels of 32 arcsec.
    """

    weighting: ClassVar[str] = "natural"

    size: Annotated[int, Allowed(ge=32, le=16384, multiple_of=2)] = setting(
        128, "The side of the image.", "pixels"
    )
    pixel_arcsec: Positive = setting(240, "The side of a pixel.", "arcsec")
    taper_arcsec: NotNegative = setting(
        0, "The FWHM of the Gaussian beam that the weights are tapered to.", "arcsec"
    )
    taper_edge: NotNegative = setting(
        0, "The width of the border that is cut off the uv grid.", "wavelengths"
    )
    padding: Annotated[int, Allowed(ge=1, le=4)] = setting(
        1, "WSClean's padding. In both engines it also makes the cells of the weights finer."
    )
    accuracy: Annotated[float, Allowed(ge=1e-12, le=0.01)] = setting(
        1e-5, "The relative accuracy of the gridding."
    )
    w_layers: Count | None = setting(
        None, "A number makes WSClean use w-stacking, as the paper does, in place of its w-gridder."
    )

    def taper(self, u: Array, v: Array) -> Array:
        """The factor on the weight of a visibility at u and v, in wavelengths."""
        sigma = self.taper_arcsec * ARCSEC / FWHM_PER_SIGMA
        factor: Array = np.exp(-2 * (np.pi * sigma) ** 2 * (u**2 + v**2))
        if self.taper_edge:
            to_edge = 0.5 / (self.pixel_arcsec * ARCSEC) - np.maximum(np.abs(u), np.abs(v))
            factor *= to_edge >= self.taper_edge
        return factor


@group
class UniformImageSettings(ImageSettings):
    """The uniformly weighted image, in which sources are found.

    It is REDUCED from 2048 pixels of 16 arcsec.
    """

    weighting: ClassVar[str] = "uniform"


@group
class CleanSettings(Group):
    """When CLEAN stops."""

    iterations: Count = setting(1_000_000, "The most minor iterations.")
    major_cycles: Count = setting(12, "The most major cycles.")
    major_gain: Fraction = setting(0.8, "The share of the peak that one major cycle removes.")
    auto_mask: Positive = setting(
        4, "The level down to which peaks join the mask.", "sigma of the residual"
    )
    auto_threshold: Positive = setting(
        1, "The level at which CLEAN stops within the mask.", "sigma of the residual"
    )


@group
class CleanRecipe:
    """One deconvolution: when it stops, and the form of its model."""

    limits: CleanSettings
    subbands: int  # that the channels are joined in
    multiscale: bool = False
    terms: int | None = None  # of each component's polynomial in frequency, if it has one


@group
class ImagingSettings(Group):
    """The images, whichever engine makes them."""

    natural: ImageSettings = ImageSettings()
    uniform: UniformImageSettings = UniformImageSettings(
        size=1024, pixel_arcsec=32, taper_arcsec=60, taper_edge=100, accuracy=1e-4
    )
    clean: CleanSettings = CleanSettings()


@group
class SourceFindingSettings(Group):
    """PyBDSF, on the image of the snapshot after it is corrected for the beam."""

    rms_box: tuple[Count, Count] = setting(
        (30, 10), "The size and the step of the box in which the noise is measured.", "pixels"
    )
    thresh_isl: Positive = setting(
        20, "The threshold of an island. The paper sets it above that of a peak.", "sigma"
    )
    thresh_pix: Positive = setting(15, "The threshold of a peak.", "sigma")
    radius_deg: Positive = setting(3.8, "Pixels beyond this radius are blanked.", "deg")
    min_beam: Fraction = setting(0.002, "Pixels where the beam is weaker than this are blanked.")
    resolved_above: Annotated[float, Allowed(ge=1)] = setting(
        1.1, "A source whose area is smaller than this is a point.", "beams"
    )
    index_range: Annotated[tuple[Number, Number], Allowed(ascending=True)] = setting(
        (-2.5, 2.7), "Sources whose spectral index is outside this range are not subtracted."
    )


@group
class ExtendedCleanSettings(Group):
    """The multiscale, joined-channel CLEAN of what the sources leave."""

    subbands: Count = setting(11, "The parts of the band that the channels are joined in.")
    terms: Count = setting(3, "The terms of each component's polynomial in frequency.")
    auto_mask: Positive = setting(
        2.5,
        "As in imaging.clean. The paper's 4 stops early here, where the residual is sky and not noise.",
        "sigma of the residual",
    )


@group
class SubtractionSettings(Group):
    """The subtraction of the foregrounds that can be found in images."""

    points: SourceFindingSettings = SourceFindingSettings()
    extended: ExtendedCleanSettings = ExtendedCleanSettings()
    count_loss: bool = setting(
        True,
        "Subtract again with a known sky added, and raise the upper limits by the share of that "
        "sky which is lost.",
    )
