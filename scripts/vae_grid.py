import numpy as np

from _job import job, params
from _settings import settings

from dawnsift.core.progress import track
from dawnsift.core.seeds import child_seed
from dawnsift.formats.records import write_arrays
from dawnsift.gpr.vae.grid import SeenSpectrum, grid_models
from dawnsift.settings.plain import plain
from dawnsift.sky.reionisation import Universe

vae, number = settings.vae, int(job.wildcards.job)
box = vae.box.in_universe(settings.cosmology.universe)
models, spectrum = (
    grid_models(vae)[number :: params.jobs],
    SeenSpectrum(box, params.k_perp),
)
# Fixed amplitudes keep the few longest waves from printing their scatter on every model.
universe = Universe(box, child_seed(vae.seed, number), paired_sign=1)
boxes = (
    universe.coeval(params.redshift, model, "gradient")[0] for model in track(models, "models")
)
spectra = np.array([spectrum(cells) for cells in boxes])
parameters = {name: [model[name] for model in models] for name in plain(vae.grid)}
arrays = {"k_mpc": spectra[0, 0], "delta2_mk2": spectra[:, 1], **parameters}
write_arrays(job.output[0], "spectra", arrays)
