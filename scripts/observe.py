from _engines import observation, simulator
from _job import job, params

from dawnsift.formats.sky import read_sky

observed = observation()
sky = read_sky(job.input.sky, observed.freq_hz, params.terms)
simulator().simulate_sky(job.output[0], observed, sky, params.beam)
