from _job import dataset, job

from dawnsift.formats.fits_image import write_image
from dawnsift.imaging.imager import Imager, ImageSettings

imager = Imager(dataset(), ImageSettings(**job.params.image))
write_image(job.output[0], imager.psf() if job.wildcards.cube == "psf" else imager.dirty())
