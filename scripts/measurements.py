from dataclasses import replace

import numpy as np

from _job import job
from _settings import settings

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.gpr.summary import GprSummary
from dawnsift.inference.footprint import Footprint
from dawnsift.inference.measurements import from_gpr, read_measurements, read_window
from dawnsift.inference.simulations import Simulations, model_grid

inference, model = settings.inference, settings.forward_model
if inference.data == "hera_mock":
    from dawnsift.inference.hera import hera_mock

    data = hera_mock(Simulations.read(job.input.source), model, inference.mock, inference.mu_min)
elif inference.data == "gpr":
    summary, cube = GprSummary.read(job.input.source[0]), read_cube(job.input.source[1])
    data = from_gpr(summary, cube, settings.spectrum, inference.k_max_h_mpc)
else:
    data = read_measurements(job.input.source[0], model.cosmology.h)
for path in job.input.window:
    data = replace(data, window=read_window(path, len(data.z)))
if inference.data == "hera_mock":
    data = data.through_window()
# This refuses data outside the simulations' range, before any is run.
Footprint(model_grid(model), np.array(model.redshifts), data, inference.mu_min)
data.write(job.output[0])
