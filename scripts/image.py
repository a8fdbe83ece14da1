from _engines import dataset, imager
from _job import job

from dawnsift.formats.fits_image import write_image
from dawnsift.imaging.imager import ImageSettings

settings = ImageSettings(**job.params.image)
write_image(job.output[0], imager().image(dataset(), settings, psf=job.wildcards.cube == "psf"))
