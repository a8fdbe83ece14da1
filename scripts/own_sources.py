import numpy as np

from _job import job
from _settings import settings

from dawnsift.formats.fits_catalogue import write_catalogue
from dawnsift.formats.fits_image import write_image
from dawnsift.imaging.embedded import clean
from dawnsift.imaging.source_finder import correct_for_beam, filter_by_index, find_sources
from dawnsift.ingest.stored import Stored

stored, points = Stored(job.input, job.params.name), settings.subtraction.points
image = clean(stored, settings.imaging.uniform, settings.snapshot_clean).restored
write_image(job.output.restored, image)
# With no beam, fluxes stay apparent, and only the pixels beyond the radius are blanked.
found = find_sources(correct_for_beam(image, np.ones(image.data.shape), points), points)
kept = filter_by_index(found, *points.index_range)
print(f"{len(found)} sources found, {len(kept)} kept")
write_catalogue(job.output.catalogue, kept)
