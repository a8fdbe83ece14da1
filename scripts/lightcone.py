from _job import inputs, job, params
from _settings import settings

from dawnsift.core.cosmology import redshift
from dawnsift.formats.fits_image import write_image
from dawnsift.settings.plain import plain
from dawnsift.sky.lightcone import observed_sky
from dawnsift.sky.own_signal import read_signal
from dawnsift.sky.patch import inner_radius, sky_grid
from dawnsift.sky.reionisation import Universe

freq, radius = settings.band.freq_hz, inner_radius(settings.band, settings.telescope)
grid = sky_grid(settings.field, radius, settings.sky.pixel_arcsec)
box = settings.lightcone.box(settings.cosmology.universe)
if inputs:
    sky = read_signal(inputs[0], box, grid, freq, radius)
else:
    low_z, high_z = redshift(freq[[-1, 0]])
    universe = Universe(box, params.seed)
    cells, _, z = universe.lightcone(low_z, high_z, plain(settings.lightcone.astrophysics))
    distances = box.cosmology.comoving_distance(z)  # 21cmFAST's own distances include radiation
    sky = observed_sky(cells, distances, box.box_mpc, box.cosmology, grid, freq, radius)
write_image(job.output[0], sky)
