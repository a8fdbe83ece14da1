import numpy as np

from _job import inputs, job, params
from _settings import settings

from dawnsift.denoise.ensembles import draw_parameters, runs, simulate
from dawnsift.formats.records import write_arrays
from dawnsift.settings.denoiser import Ensemble
from dawnsift.settings.plain import restore

ensemble, seed = restore(Ensemble, params.ensemble), params.seed
parameters = draw_parameters(settings.denoiser.priors, ensemble.sets, seed, *inputs)
everything = runs(ensemble)
own = np.array_split(np.arange(len(everything)), ensemble.jobs)[int(job.wildcards.job)]
chosen = [everything[index] for index in own]
write_arrays(
    job.output[0],
    "spectra",
    simulate(ensemble, parameters, chosen, settings.cosmology.universe, seed),
)
