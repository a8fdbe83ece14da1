from _engines import simulator
from _job import job

from dawnsift.formats.sky import read_sky
from dawnsift.telescope.schedule import observation_part

observation = observation_part(job.params.setup)
sky = read_sky(job.input.sky, observation.freq_hz, job.params.terms)
simulator().simulate_sky(job.output[0], observation, sky, job.params.beam)
