from _job import inputs, job, params
from _settings import settings

from dawnsift.formats.fits_image import write_image
from dawnsift.sky.own_signal import read_signal
from dawnsift.sky.patch import inner_radius, sky_grid
from dawnsift.sky.simulated_signal import simulate_signal

freq, radius = settings.band.freq_hz, inner_radius(settings.band, settings.telescope)
grid = sky_grid(settings.field, radius, settings.sky.pixel_arcsec)
box = settings.lightcone.box(settings.cosmology.universe)
if inputs:
    sky = read_signal(inputs[0], box, grid, freq, radius)
else:
    sky = simulate_signal(box, settings.lightcone.astrophysics, params.seed, grid, freq, radius)
write_image(job.output[0], sky)
