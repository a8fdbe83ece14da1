import numpy as np

from _job import job
from _settings import settings

from dawnsift.denoise.scores import Estimates, HeraNoise
from dawnsift.inference.footprint import shells
from dawnsift.inference.hera import sensitivity

test = Estimates.read(job.input.test)
redshifts = np.unique(test.redshift)
z, (k, _) = float(redshifts[len(redshifts) // 2]), shells(test.grid, 0)
thermal, cosmic = sensitivity(settings.inference.mock, z, k, settings.cosmology.universe)
HeraNoise(redshift=z, k_mpc=k, thermal_mk2=thermal, cosmic=cosmic).write(job.output[0])
