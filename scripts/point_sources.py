from _job import inputs, job, params
from _settings import settings

from dawnsift.core.seeds import stream
from dawnsift.formats.fits_catalogue import write_catalogue
from dawnsift.formats.survey import read_survey
from dawnsift.sky.patch import inner_radius
from dawnsift.sky.sources import draw_sources, split_sky
from dawnsift.telescope.schedule import main_track

if inputs:
    everything = read_survey(inputs[0])
else:
    everything = draw_sources(settings.sky.sources.faintest_jy, stream(params.seed))
track, radius = main_track(settings.track_setup), inner_radius(settings.band, settings.telescope)
sources = split_sky(everything, track, radius, settings.sky.sources)
write_catalogue(job.output[0], sources)
