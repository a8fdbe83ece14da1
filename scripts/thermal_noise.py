from _engines import observation, simulator
from _job import job

simulator().simulate_noise(job.output[0], observation(), job.params.seed)
