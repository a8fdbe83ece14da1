from _job import job, params
from _settings import settings

from dawnsift.core.seeds import stream
from dawnsift.formats.chains import read_fit
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.gpr.checks.subtraction_loss import SubtractedInjection
from dawnsift.gpr.fit import load_model
from dawnsift.gpr.spectrum.assessment import assess

bound = load_model(params.components, settings.cube, job.input.cube, *job.input.decoder)
fitted = read_fit(job.input.fit)
cube, rng = read_cube(job.input.cube), stream(params.seed)
cubes = [read_cube(path) for path in job.input.subtracted]
subtracted = SubtractedInjection(*cubes) if cubes else None
k_range = settings.validation.k_h_mpc
assessment = assess(bound, fitted, cube, settings.spectrum, k_range, rng, subtracted)
assessment.write(job.output[0])
