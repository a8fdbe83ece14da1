# Names and helpers for own_visibilities.smk.

from dawnsift.config.data_settings import side_files
from dawnsift.ingest.visibility_files import numbers_in_band

OWN = config["data"]["visibilities"]
COPIED = numbers_in_band(config["data"])


def copies(name):
    return expand(f"{RUN}/visibilities/{name}/{{number}}.h5", number=COPIED)


def imaged(wildcards):
    """A data set's copies, and any CLEAN model to take from them."""
    name = wildcards.cube
    if not THROUGH_SUBTRACTION or name.startswith("injection"):
        return {"copies": copies(name if THROUGH_SUBTRACTION else "observed"), "model": []}
    return {"copies": copies(name), "model": [f"{RUN}/subtraction/{name}/extended.fits"]}
