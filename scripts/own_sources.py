from _job import inputs, job, params
from _settings import settings

from dawnsift.formats.fits_catalogue import write_catalogue
from dawnsift.formats.fits_image import write_image
from dawnsift.imaging.embedded import clean
from dawnsift.ingest.stored import Stored
from dawnsift.subtraction.source_finder import sources_to_subtract

image = clean(
    Stored(inputs, params.name), settings.imaging.uniform, settings.snapshot_clean
).restored
write_image(job.output.restored, image)
# A user's beam is not known along the track, so the fluxes stay apparent.
write_catalogue(job.output.catalogue, sources_to_subtract(image, 1.0, settings.subtraction.points))
