from _job import job

from dawnsift.core.seeds import stream
from dawnsift.formats.fits_image import write_image
from dawnsift.formats.gsm import read_gsm
from dawnsift.sky.diffuse import diffuse_sky, uniform_sky
from dawnsift.sky.gsm import gsm_sky
from dawnsift.sky.patch import inner_radius, sky_grid
from dawnsift.telescope.schedule import channels

patch = job.params.patch
grid, freq = sky_grid(patch, job.params.pixel_arcsec), channels(patch["band"])
large_scales = gsm_sky(*read_gsm(job.input[0]), grid, freq) if job.input else uniform_sky(freq)
sky = diffuse_sky(large_scales, grid, freq, inner_radius(patch), stream(job.params.seed))
write_image(job.output[0], sky)
