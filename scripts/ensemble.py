import numpy as np

from _job import inputs, job, params
from _settings import settings

from dawnsift.denoise.ensembles import draw_parameters, runs, simulate
from dawnsift.settings.denoiser import Ensemble
from dawnsift.settings.plain import restore

ensemble, seed = restore(Ensemble, params.ensemble), params.seed
parameters = draw_parameters(settings.denoiser.priors, ensemble.sets, seed, *inputs)
everything = runs(ensemble)
own = np.array_split(np.arange(len(everything)), ensemble.jobs)[int(job.wildcards.job)]
chosen = [everything[index] for index in own]
simulate(ensemble, parameters, chosen, settings.cosmology.universe, seed).write(job.output[0])
