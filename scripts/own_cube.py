from _job import job

from dawnsift.core.seeds import stream
from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.ingest.reading import fitted_cube

rng = stream(job.params.seed)
write_cube(job.output[0], fitted_cube(job.params.nights, job.params.prepared, job.params.cube, rng))
