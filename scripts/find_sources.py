from _engines import observation, simulator
from _job import job
from _settings import settings

from dawnsift.formats.fits_catalogue import write_catalogue
from dawnsift.formats.fits_image import read_image
from dawnsift.subtraction.source_finder import (
    sources_to_subtract,
)

image = read_image(job.input.image)
beam = simulator().beam_image(observation(), image.grid)
write_catalogue(job.output[0], sources_to_subtract(image, beam, settings.subtraction.points))
