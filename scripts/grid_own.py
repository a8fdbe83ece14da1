from _job import job, params
from _settings import settings

from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.formats.fits_image import read_image
from dawnsift.ingest.visibilities import from_visibilities
from dawnsift.settings.data import Night
from dawnsift.settings.plain import restore

terms = settings.subtraction.extended.terms
model = (read_image(job.input.model[0]), terms) if job.input.model else None
night, image = restore(Night, params.night), settings.imaging.natural
cube = from_visibilities(job.input.copies, night, image, settings.cube.cells, model)
write_cube(job.output[0], cube)
