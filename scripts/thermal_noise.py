from _engines import simulator
from _job import job

from dawnsift.telescope.schedule import observation_part

simulator().simulate_noise(job.output[0], observation_part(job.params.setup), job.params.seed)
