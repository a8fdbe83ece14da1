from _job import job, params
from _settings import settings

from dawnsift.gpr.vae.simulations import simulate_grid

cosmology, number = settings.cosmology.universe, int(job.wildcards.job)
spectra = simulate_grid(
    settings.vae, cosmology, params.redshift, params.k_perp, number, params.jobs
)
spectra.write(job.output[0])
