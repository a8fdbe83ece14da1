from _job import job, params

from dawnsift.formats.cube_hdf5 import read_cube, write_cube
from dawnsift.ingest.nights import joined_like

data, nights = read_cube(job.input.data), [read_cube(path) for path in job.input.nights]
holes = data.night_data if job.wildcards.cube.startswith("injected") else 0.0
write_cube(job.output[0], joined_like(data, nights, params.names, holes))
