from dataclasses import replace

from _job import job
from _settings import settings

from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.formats.fits_image import read_image, read_images
from dawnsift.spectra.gridding import grid_visibilities
from dawnsift.telescope.noise import noise_rms_jy
from dawnsift.telescope.schedule import main_track

cube = grid_visibilities(
    read_images(job.input.dirty),
    read_images(job.input.psf),
    noise_rms_jy(main_track(settings.track_setup)),
    settings.cube.cells,
    read_image(job.input.beam).data[0],
    settings.imaging.natural.taper,
)
write_cube(job.output[0], replace(cube, cosmology=settings.cosmology.universe))
