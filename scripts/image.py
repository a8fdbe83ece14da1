from _engines import dataset, imager
from _job import job
from _settings import settings

from dawnsift.formats.fits_image import write_image

image = imager().image(dataset(), settings.imaging.natural, psf=job.wildcards.cube == "psf")
write_image(job.output[0], image)
