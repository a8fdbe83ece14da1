from dataclasses import replace

from _job import job, params
from _settings import settings

from dawnsift.core.seeds import stream
from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.ingest.reading import fitted_cube
from dawnsift.settings.data import Night
from dawnsift.settings.plain import restore

nights, rng = [restore(Night, each) for each in params.nights], stream(params.seed)
cube = fitted_cube(nights, params.prepared, settings.cube.cells, rng)
write_cube(job.output[0], replace(cube, cosmology=settings.cosmology.universe))
