from _engines import observation, simulator
from _job import job
from _settings import settings

from dawnsift.formats.fits_catalogue import write_catalogue
from dawnsift.formats.fits_image import read_image
from dawnsift.imaging.source_finder import correct_for_beam, filter_by_index, find_sources

image, points = read_image(job.input.image), settings.subtraction.points
beam = simulator().beam_image(observation(), image.grid)
found = find_sources(correct_for_beam(image, beam, points), points)
kept = filter_by_index(found, *points.index_range)
print(f"{len(found)} sources found, {len(kept)} kept")
write_catalogue(job.output[0], kept)
