from _job import job

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.fits_image import write_image
from dawnsift.ingest.cubes import beam_image

write_image(job.output[0], beam_image(read_cube(job.input.cube), job.params.beam))
