from _job import job

from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.ingest.predict import from_catalogue
from dawnsift.ingest.stored import rewrite

sources = read_catalogue(job.input.catalogue)
rewrite(
    job.input.stokes,
    job.output[0],
    lambda centre, uvw, freq, vis: vis - from_catalogue(sources, centre, uvw, freq),
    job.params.reach_m,
)
