import numpy as np

from _job import job
from _settings import settings

from dawnsift.formats.records import read_arrays
from dawnsift.inference.simulations import PARAMETERS, simulate

seeds = job.params.seeds
if job.input:
    params = np.concatenate([read_arrays(path, "simulations")["params"] for path in job.input])
else:
    params = np.array([[getattr(settings.inference.fixed, name) for name in PARAMETERS]], float)
# Either many models on one set of initial conditions, or the first model on many.
params, seeds = (
    (params, seeds * len(params)) if len(seeds) == 1 else (params[[0] * len(seeds)], seeds)
)
own = np.array_split(np.arange(len(params)), job.params.jobs)[int(job.wildcards.job)]
simulate(settings.inference.model, params[own], [seeds[row] for row in own]).write(job.output[0])
