from _job import job, params

from dawnsift.formats.fits_image import read_image
from dawnsift.ingest.predict import from_pixels
from dawnsift.ingest.stored import rewrite
from dawnsift.settings.data import Night
from dawnsift.settings.plain import restore

sky, with_data = read_image(job.input.sky), job.wildcards.kind == "injected"
beam = restore(Night, params.night).beam
rewrite(
    job.input.stokes,
    job.output[0],
    lambda centre, uvw, freq, vis: with_data * vis + from_pixels(sky, beam, uvw, freq),
)
