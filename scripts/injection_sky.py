from _job import job

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.fits_image import write_image
from dawnsift.formats.records import read_json
from dawnsift.gpr.checks.injection import injected_spectrum
from dawnsift.gpr.checks.validation import injection_level, through_subtraction
from dawnsift.seeds import stream
from dawnsift.sky.gaussian import gaussian_sky, sky_about
from dawnsift.telescope.observation import channels

settings, level = job.params.validation, injection_level(read_json(job.input.summary, "summary"))
shape, strength = through_subtraction(settings)[int(job.wildcards.number)]
delta2 = injected_spectrum(settings["shapes"][shape], strength * level)
grid, freq = sky_about(read_cube(job.input.cube)), channels(job.params.band)
write_image(job.output[0], gaussian_sky(delta2, grid, freq, stream(job.params.seed)))
