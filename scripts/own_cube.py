from _job import job
from _settings import settings

from dawnsift.core.seeds import stream
from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.ingest.reading import fitted_cube
from dawnsift.settings.data import Night
from dawnsift.settings.plain import restore

nights, rng = [restore(Night, each) for each in job.params.nights], stream(job.params.seed)
write_cube(job.output[0], fitted_cube(nights, job.params.prepared, settings.cube.cells, rng))
