import numpy as np

from _job import job

from dawnsift.denoise.ensembles import draw_parameters, runs, simulate
from dawnsift.formats.records import write_arrays

ensemble, seed = job.params.ensemble, job.params.seed
parameters = draw_parameters(job.params.priors, ensemble["sets"], seed, *job.input)
everything = runs(ensemble)
own = np.array_split(np.arange(len(everything)), ensemble["jobs"])[int(job.wildcards.job)]
chosen = [everything[index] for index in own]
write_arrays(job.output[0], "spectra", simulate(ensemble, parameters, chosen, seed))
