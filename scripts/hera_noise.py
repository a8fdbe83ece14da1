import numpy as np

from _job import job
from _settings import settings

from dawnsift.formats.records import read_arrays, write_arrays
from dawnsift.inference.footprint import shells
from dawnsift.inference.hera import sensitivity
from dawnsift.spectra.cylindrical import grid_in

test = read_arrays(job.input[0], "spectra")
redshifts = np.unique(test["redshift"])
z, (k, _) = redshifts[len(redshifts) // 2], shells(grid_in(test, job.input[0]), 0)
thermal, cosmic = sensitivity(settings.inference.mock, float(z), k)
arrays = {"redshift": z, "k_mpc": k, "thermal_mk2": thermal, "cosmic": cosmic}
write_arrays(job.output[0], "spectra", arrays)
