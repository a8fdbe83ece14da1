from _job import job

from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.formats.fits_image import read_image
from dawnsift.imaging.imager import ImageSettings
from dawnsift.ingest.visibilities import from_visibilities

model = (read_image(job.input.model[0]), job.params.terms) if job.input.model else None
image = ImageSettings(**job.params.image)
cube = from_visibilities(job.input.copies, job.params.data, image, job.params.cube, model)
write_cube(job.output[0], cube)
