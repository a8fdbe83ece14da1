import numpy as np

from _job import inputs, job, params
from _settings import settings

from dawnsift.formats.records import read_arrays
from dawnsift.inference.simulations import PARAMETERS, simulate

seeds = params.seeds
if inputs:
    values = np.concatenate([read_arrays(path, "simulations")["params"] for path in inputs])
else:
    values = np.array([[getattr(settings.inference.fixed, name) for name in PARAMETERS]], float)
# Either many models on one set of initial conditions, or the first model on many.
values, seeds = (
    (values, seeds * len(values)) if len(seeds) == 1 else (values[[0] * len(seeds)], seeds)
)
own = np.array_split(np.arange(len(values)), params.jobs)[int(job.wildcards.job)]
simulate(settings.forward_model, values[own], [seeds[row] for row in own]).write(job.output[0])
