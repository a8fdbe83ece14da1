from _job import job

from dawnsift.core.seeds import stream
from dawnsift.formats.fits_catalogue import write_catalogue
from dawnsift.formats.survey import read_survey
from dawnsift.sky.patch import inner_radius
from dawnsift.sky.sources import draw_sources, split_sky
from dawnsift.telescope.schedule import main_track

setup, settings = job.params.setup, job.params.sources
if job.input:
    everything = read_survey(job.input[0])
else:
    everything = draw_sources(settings["faintest_jy"], stream(job.params.seed))
sources = split_sky(everything, main_track(setup), inner_radius(setup), settings)
write_catalogue(job.output[0], sources)
