from _engines import simulator
from _job import job

from dawnsift.telescope.observation import Observation

simulator().simulate_noise(job.output[0], Observation.part(job.params.setup), job.params.seed)
