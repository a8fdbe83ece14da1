from _job import inputs, job, params
from _settings import settings

from dawnsift.core.seeds import stream
from dawnsift.formats.fits_image import write_image
from dawnsift.formats.gsm import read_gsm
from dawnsift.sky.diffuse import diffuse_sky, uniform_sky
from dawnsift.sky.gsm import gsm_sky
from dawnsift.sky.patch import inner_radius, sky_grid

freq, radius = settings.band.freq_hz, inner_radius(settings.band, settings.telescope)
grid = sky_grid(settings.field, radius, settings.sky.pixel_arcsec)
large_scales = gsm_sky(*read_gsm(inputs[0]), grid, freq) if inputs else uniform_sky(freq)
write_image(job.output[0], diffuse_sky(large_scales, grid, freq, radius, stream(params.seed)))
