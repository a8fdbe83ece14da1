from dataclasses import replace

import numpy as np

from _job import job

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.records import read_json
from dawnsift.inference.footprint import Footprint
from dawnsift.inference.measurements import from_gpr, read_measurements, read_window
from dawnsift.inference.simulations import Simulations, model_grid

settings = job.params.settings
if settings["data"] == "hera_mock":
    from dawnsift.inference.hera import hera_mock

    data = hera_mock(
        Simulations.read(job.input.source), settings["model"], settings["mock"], settings["mu_min"]
    )
elif settings["data"] == "gpr":
    summary, cube = read_json(job.input.source[0], "summary"), read_cube(job.input.source[1])
    data = from_gpr(summary, cube, job.params.spectrum, settings["k_max_h_mpc"])
else:
    data = read_measurements(job.input.source[0])
for path in job.input.window:
    data = replace(data, window=read_window(path, len(data.z)))
if settings["data"] == "hera_mock":
    data = replace(data, delta2=data.window @ data.delta2)
# This refuses data outside the simulations' range, before any is run.
Footprint(
    model_grid(settings["model"]),
    np.array(settings["model"]["redshifts"]),
    data,
    settings["mu_min"],
)
data.write(job.output[0])
