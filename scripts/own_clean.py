from _job import job

from dawnsift.formats.sky import write_sky
from dawnsift.imaging.embedded import clean
from dawnsift.imaging.imager import ImageSettings
from dawnsift.ingest.stored import Stored

made = clean(
    Stored(job.input, job.params.name), ImageSettings(**job.params.image), job.params.clean
)
for name, path in job.output.items():
    write_sky(path, getattr(made, name))
