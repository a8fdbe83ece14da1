from _job import job, params
from _settings import settings

from dawnsift.core.seeds import stream
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.fits_image import write_image
from dawnsift.gpr.checks.injection import PIVOT_H_MPC, RISING, injected_spectrum
from dawnsift.gpr.checks.subtraction_loss import noise_level_mk2
from dawnsift.gpr.checks.validation import injection_level, through_subtraction
from dawnsift.gpr.summary import GprSummary
from dawnsift.sky.gaussian import gaussian_sky, sky_about

cube, number = read_cube(job.input.cube), int(job.wildcards.number)
if number == 0:
    delta2 = injected_spectrum(RISING, noise_level_mk2(cube, PIVOT_H_MPC))
else:
    validation, summary = settings.validation, GprSummary.read(job.input.summary)
    shape, strength = through_subtraction(validation)[number - 1]
    delta2 = injected_spectrum(validation.shapes[shape], strength * injection_level(summary))
grid, freq = sky_about(cube), settings.band.freq_hz
write_image(job.output[0], gaussian_sky(delta2, grid, freq, cube.cosmology, stream(params.seed)))
