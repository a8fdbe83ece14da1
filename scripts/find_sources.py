from _engines import simulator
from _job import job

from dawnsift.formats.fits_catalogue import write_catalogue
from dawnsift.formats.fits_image import read_image
from dawnsift.imaging.source_finder import correct_for_beam, filter_by_index, find_sources
from dawnsift.telescope.schedule import central_snapshot

image, settings = read_image(job.input.image), job.params.points
beam = simulator().beam_image(central_snapshot(job.params.setup), image.grid)
found = find_sources(correct_for_beam(image, beam, settings), settings)
kept = filter_by_index(found, *settings["index_range"])
print(f"{len(found)} sources found, {len(kept)} kept")
write_catalogue(job.output[0], kept)
