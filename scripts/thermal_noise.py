from _job import job

from dawnsift.telescope.observation import Observation
from dawnsift.telescope.simulate import simulate_noise

simulate_noise(job.output[0], Observation.part(job.params.setup), job.params.seed)
