from _engines import observation, simulator
from _job import job, params

simulator().simulate_noise(job.output[0], observation(), params.seed)
