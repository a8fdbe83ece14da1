from _job import inputs, job
from _settings import settings

from dawnsift.gpr.vae.simulations import TrainingSpectra
from dawnsift.gpr.vae.training import train_vae

spectra, vae = TrainingSpectra.read(inputs), settings.vae
decoder, notes = train_vae(spectra.k_mpc, spectra.delta2_mk2, vae.training, vae.seed)
print(notes)
decoder.write(job.output[0], **notes._asdict())
