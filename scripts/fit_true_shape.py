from _job import job, params
from _settings import settings

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.gpr.checks.true_shape import fit_true_shape, with_true_shape
from dawnsift.gpr.fit import load_model
from dawnsift.spectra.power import CubeSpectra

truth, cube = CubeSpectra.read(job.input.truth), read_cube(job.input.cube)
model = load_model(with_true_shape(params.components, truth), settings.cube, job.input.cube)
found = fit_true_shape(model, cube, truth, settings.gpr.sampler, settings.spectrum, params.seed)
found.write(job.output[0])
