from _engines import dataset, imager
from _job import job

from dawnsift.formats.sky import write_sky
from dawnsift.imaging.imager import ImageSettings

settings = ImageSettings(**job.params.image)
made = imager().clean(dataset(), settings, job.params.clean, job.params.channels)
for name, path in job.output.items():
    write_sky(path, getattr(made, name))
