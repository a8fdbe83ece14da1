from _job import job

from dawnsift.formats.fits_image import write_image
from dawnsift.seeds import stream
from dawnsift.sky.diffuse import diffuse_sky, uniform_sky
from dawnsift.sky.patch import inner_radius, sky_grid
from dawnsift.telescope.observation import channels

patch = job.params.patch
grid, freq = sky_grid(patch, job.params.pixel_arcsec), channels(patch["band"])
sky = diffuse_sky(uniform_sky(freq), grid, freq, inner_radius(patch), stream(job.params.seed))
write_image(job.output[0], sky)
