from _job import job, params

from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.ingest.stored import rewrite
from dawnsift.telescope.sources_on_baselines import source_visibilities

sources = read_catalogue(job.input.catalogue)
rewrite(
    job.input.stokes,
    job.output[0],
    lambda centre, uvw, freq, vis: vis - source_visibilities(sources, centre, uvw, freq).T,
    params.reach_m,
)
