from _engines import simulator
from _job import job
from _settings import settings

from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.units import ARCSEC
from dawnsift.formats.fits_image import write_image
from dawnsift.spectra.gridding import field_grid
from dawnsift.telescope.schedule import main_track

middle, image = main_track(settings.track_setup).at_band_centre(), settings.imaging.natural
whole = Grid(image.size, image.pixel_arcsec * ARCSEC, middle.centre)
grid = field_grid(whole, settings.cube.field_deg)
write_image(
    job.output[0], ImageCube(simulator().beam_image(middle, grid), middle.freq_hz, grid, "")
)
