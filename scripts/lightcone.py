from _job import job

from dawnsift.cosmology import redshift
from dawnsift.formats.fits_image import write_image
from dawnsift.sky import reionisation
from dawnsift.sky.lightcone import observed_sky
from dawnsift.sky.patch import inner_radius, sky_grid
from dawnsift.telescope.observation import channels

box, patch = job.params.lightcone, job.params.patch
freq = channels(patch["band"])
low_z, high_z = redshift(freq[[-1, 0]])
cells, distances = reionisation.lightcone(box, box["astrophysics"], low_z, high_z, job.params.seed)
grid = sky_grid(patch, job.params.pixel_arcsec)
sky = observed_sky(cells, distances, box["box_mpc"], grid, freq, inner_radius(patch))
write_image(job.output[0], sky)
