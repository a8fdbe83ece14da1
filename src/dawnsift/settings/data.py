"""The settings of a user's own observation."""

from typing import Annotated, Literal

from dawnsift.settings.declare import (
    REQUIRED,
    Allowed,
    CountOrZero,
    Group,
    Name,
    Positive,
    Text,
    group,
    setting,
)

Files = Text | Annotated[tuple[Text, ...], Allowed(min_length=1)]
RangeMhz = tuple[Positive, Positive]
Transform = Literal["images", "baselines"]
PolarisationConvention = Literal["avg", "sum"]


@group
class EvenAndOdd(Group):
    """Two halves of one night, whose difference is noise."""

    even: Files = setting(REQUIRED, "The cube or the images of the even time steps.")
    odd: Files = setting(REQUIRED, "The same, of the odd time steps.")


@group
class GaussianBeamSettings(Group):
    """A Gaussian power beam, the same in every channel."""

    gaussian_fwhm_deg: Annotated[float, Allowed(gt=0, le=180)] = setting(
        REQUIRED, "The full width at half maximum of a Gaussian power beam.", "deg"
    )


BeamSetting = Text | GaussianBeamSettings | None


@group
class NightSettings(Group):
    """What one night may set for itself. It takes anything else from `data`."""

    cube: Text | None = setting(
        None,
        "Gridded visibilities in HDF5, from ps_eor or from dawnsift. Set only one of cube, images, "
        "visibilities and nights.",
    )
    images: Files | None = setting(
        None,
        "Dirty FITS images: one cube, or a file for each channel. Files are a path, a list of paths, "
        "or a pattern such as sb*.fits.",
    )
    visibilities: Files | None = setting(
        None, "Calibrated Measurement Sets, UVFITS, UVH5 or MIRIAD files, which are averaged."
    )
    psf: Files | None = setting(None, "The PSFs of the images.")
    noise: Files | EvenAndOdd | None = setting(
        None,
        "A noise cube or noise images; {even: FILES, odd: FILES}; or one of stokes_v, "
        "time_differences, night_differences and channel_differences. null takes time_differences "
        "for visibilities, the noise that a cube of dawnsift's holds, or else night_differences.",
    )
    column: Text | None = setting(
        None,
        "The column of a Measurement Set. null takes CORRECTED_DATA if it is there, or else DATA.",
    )
    field: str | CountOrZero | None = setting(
        None, "The name or the number of a field, for visibilities that have several."
    )


@group
class DataSettings(NightSettings):
    """Your own observation, in place of the simulated one: see docs/own-data.md."""

    nights: Annotated[tuple[NightSettings, ...], Allowed(min_length=1, max_length=1000)] | None = (
        setting(
            None,
            "Nights that are kept apart: see docs/nights.md. Each has a cube, images or "
            "visibilities, and may have a psf, noise, column and field of its own.",
        )
    )
    noise_error: Annotated[float, Allowed(ge=0, le=1)] | None = setting(
        None,
        "The fractional error of the noise's variance, which one night's upper limits allow for. "
        "null gives 0.03 for time_differences, 1 for channel_differences, and 0.1 otherwise.",
    )
    beam: BeamSetting = setting(
        None,
        "The primary beam: none, a telescope's name such as hera or lofar_hba, "
        "{gaussian_fwhm_deg: 9.3}, a FITS image, or a file that pyuvdata's UVBeam reads.",
    )
    bands_mhz: Annotated[tuple[RangeMhz, ...], Allowed(max_length=32)] = setting(
        (),
        "The [low, high] of each band to analyse. With none, all the channels are one band.",
        "MHz",
    )
    flagged_mhz: tuple[Positive | RangeMhz, ...] = setting(
        (), "Channels to leave out. Each entry is a frequency, or [low, high].", "MHz"
    )
    flag_outliers: bool = setting(
        True, "Also leave out any channel, cell or night that has far more power than the others."
    )
    transform: Transform | None = setting(
        None,
        "How visibilities are analysed. null takes baselines for drift scans and sparse arrays, "
        "and images otherwise.",
    )
    pol_convention: PolarisationConvention | None = setting(
        None,
        "Whether Stokes I is the average or the sum of XX and YY, for files that do not say. null "
        "takes the average.",
    )
    subtract: bool = setting(
        False, "Find, CLEAN and subtract the sources in the visibilities first."
    )
    treat_as_dirty: bool = setting(
        False, "Accept restored images, although the PSF does not describe them."
    )
    treat_as_calibrated: bool = setting(
        False, "Accept visibilities that are labelled uncalibrated, and take them to be in Jy."
    )
    team: Name | None = setting(
        None, "With a name here, the export has the tables of the SKA Science Data Challenge 3a."
    )

    @property
    def given(self) -> bool:
        """Whether these settings name any observation."""
        return bool(self.cube or self.images or self.visibilities or self.nights)


@group
class NoiseHalves:
    """The files of `EvenAndOdd`, once they have been found."""

    even: tuple[str, ...]
    odd: tuple[str, ...]


# A word of `data.noise`, or its files. None stands for the noise that one of our own cubes holds.
type NoiseSource = str | tuple[str, ...] | NoiseHalves | None


@group
class Night:
    """How one night is read in one band. It follows from `DataSettings`, which explains its fields.

    Exactly one of `cube`, `images` and `visibilities` is set, and every file has been found.
    """

    name: str = ""  # its first file, for messages
    cube: str = ""
    part: int = 0  # which night of that cube it is, since one of ours may hold several
    images: tuple[str, ...] = ()
    psf: tuple[str, ...] = ()
    visibilities: tuple[str, ...] = ()
    noise: NoiseSource = None
    noise_error: float | None = None
    beam: BeamSetting = None
    column: str | None = None
    field: str | int | None = None
    pol_convention: PolarisationConvention | None = None
    treat_as_dirty: bool = False
    treat_as_calibrated: bool = False
    flag_outliers: bool = True
    transform: Transform | None = None
    band_mhz: tuple[float, float] | None = None  # None for all the channels
    flagged_mhz: tuple[tuple[float, float], ...] = ()

    @property
    def data_files(self) -> tuple[str, ...]:
        """The files or folders that hold the observation itself."""
        return self.images or self.visibilities or (self.cube,)

    @property
    def noise_files(self) -> tuple[str, ...]:
        """The files that its noise is measured from, if there are any."""
        if isinstance(self.noise, NoiseHalves):
            return self.noise.even + self.noise.odd
        return self.noise if isinstance(self.noise, tuple) else ()
