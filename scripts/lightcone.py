from _job import job

from dawnsift.core.cosmology import comoving_distance, redshift
from dawnsift.formats.fits_image import write_image
from dawnsift.sky.lightcone import observed_sky
from dawnsift.sky.own_signal import read_signal
from dawnsift.sky.patch import inner_radius, sky_grid
from dawnsift.sky.reionisation import Universe
from dawnsift.telescope.schedule import channels

box, patch = job.params.lightcone, job.params.patch
freq, grid = channels(patch["band"]), sky_grid(patch, job.params.pixel_arcsec)
if job.input:
    sky = read_signal(job.input[0], box["box_mpc"], grid, freq, inner_radius(patch))
else:
    low_z, high_z = redshift(freq[[-1, 0]])
    cells, _, z = Universe(box, job.params.seed).lightcone(low_z, high_z, box["astrophysics"])
    distances = comoving_distance(z)  # 21cmFAST's own distances include radiation
    sky = observed_sky(cells, distances, box["box_mpc"], grid, freq, inner_radius(patch))
write_image(job.output[0], sky)
