from _job import job, model

from dawnsift.formats.chains import read_fit
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.records import write_arrays
from dawnsift.gpr.recovery import recover_spectrum
from dawnsift.seeds import stream

bound, fitted = model(job.params.components), read_fit(job.input.fit)
cube, rng = read_cube(job.input.cube), stream(job.params.seed)
write_arrays(job.output[0], "spectra", recover_spectrum(bound, fitted, cube, job.params.spectrum, rng))
