from _job import job

from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.ingest.cubes import from_cube
from dawnsift.ingest.images import Images

data, settings = job.params.data, job.params.cube
write_cube(
    job.output[0], from_cube(data, settings) if data["cube"] else Images(data).cube(settings)
)
