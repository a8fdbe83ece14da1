from _job import inputs, job, params
from _settings import settings

from dawnsift.formats.sky import write_sky
from dawnsift.imaging.embedded import clean
from dawnsift.ingest.stored import Stored

made = clean(Stored(inputs, params.name), settings.imaging.natural, settings.extended_clean)
for name, path in job.output.items():
    write_sky(path, getattr(made, name))
