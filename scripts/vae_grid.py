import numpy as np

from _job import job

from dawnsift.formats.records import write_arrays
from dawnsift.gpr.vae_grid import grid_models, k_edges
from dawnsift.progress import track
from dawnsift.seeds import child_seed
from dawnsift.sky.reionisation import Universe
from dawnsift.spectra.box import spherical_spectrum

grid, number = job.params.grid, int(job.wildcards.job)
models, box = grid_models(grid)[number :: job.params.jobs], grid["box"]
universe = Universe(box, child_seed(grid["seed"], number))
boxes = (universe.coeval(job.params.redshift, model)[0] for model in track(models, "models"))
spectra = np.array([spherical_spectrum(each, box["box_mpc"], k_edges(box)) for each in boxes])
parameters = {name: [model[name] for model in models] for name in grid["grid"]}
arrays = {"k_mpc": spectra[0, 0], "delta2_mk2": spectra[:, 1], **parameters}
write_arrays(job.output[0], "spectra", arrays)
