import numpy as np

from _job import inputs, job
from _settings import settings

from dawnsift.formats.records import read_arrays
from dawnsift.gpr.vae.training import train_vae

parts = [read_arrays(path, "spectra") for path in inputs]
delta2 = np.concatenate([part["delta2_mk2"] for part in parts])
decoder, notes = train_vae(parts[0]["k_mpc"], delta2, settings.vae.training, settings.vae.seed)
print(notes)
decoder.write(job.output[0], **notes)
