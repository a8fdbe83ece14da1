# Names and helpers for own_cube.smk and own_visibilities.smk.

from dawnsift.ingest.beams import is_uvbeam
from dawnsift.ingest.visibility_files import numbers_in_band
from dawnsift.planning.nights import night_files, side_files

# Each night's settings, by the folder of its own files within the run's. One night needs no folder.
NIGHTS = {
    f"nights/{number}/" * (len(SETTINGS.nights) > 1): night
    for number, night in enumerate(SETTINGS.nights, 1)
}
IMAGED = bands.is_imaged(SETTINGS)
NEEDS_RADIO = SETTINGS.data.transform == "baselines" or is_uvbeam(SETTINGS.nights[0].beam)
JOINING_KEYS = (
    *("name", "part", "cube", "images", "psf", "visibilities", "treat_as_dirty", "beam"),
    *("transform", "flag_outliers", "noise_error"),
)


wildcard_constraints:
    night=r"(?:nights/\d+/)?",


def night_settings(night, *keys):
    """What a job can read of one night's settings."""
    return excerpt(night, *keys, "noise", "band_mhz", "flagged_mhz")


def visibility_file(wildcards):
    return NIGHTS[wildcards.night].visibilities[int(wildcards.number)]


def copies(folder, name):
    return [f"{RUN}/{folder}visibilities/{name}/{n}.h5" for n in numbers_in_band(NIGHTS[folder])]


def imaged(wildcards):
    """A data set's copies, and any CLEAN model to take from them."""
    folder, name = wildcards.night, wildcards.cube
    if not THROUGH_SUBTRACTION or name.startswith("injection"):
        return {"copies": copies(folder, name if THROUGH_SUBTRACTION else "observed"), "model": []}
    model = f"{RUN}/{folder}subtraction/{name}/extended.fits"
    return {"copies": copies(folder, name), "model": [model]}


def prepared(folder):
    """What earlier jobs make of one night's visibilities: see `ingest.reading.fitted_cube`."""
    if not NIGHTS[folder].visibilities:
        return []
    return [f"{RUN}/{folder}gridded/data.h5"] if IMAGED else copies(folder, "observed")


def read_directly(night):
    """The user's files that the nights' joining reads for itself."""
    return side_files(night) if night.visibilities else night_files(night)
