from _job import dataset, job

from dawnsift.formats.fits_image import write_image
from dawnsift.imaging.clean import clean
from dawnsift.imaging.imager import ImageSettings

made = clean(dataset(), ImageSettings(**job.params.image), job.params.clean, job.params.channels)
for name, path in job.output.items():
    write_image(path, getattr(made, name))
