from functools import partial
from pathlib import Path

from _figures import publish_all
from _job import inputs
from _settings import settings

from dawnsift.formats.fits_image import read_image
from dawnsift.report.sky import layout, sky_image
from dawnsift.sky.patch import inner_radius
from dawnsift.telescope.schedule import central_snapshot, main_track

setup, images = settings.track_setup, {Path(path).stem: read_image(path) for path in inputs}
whole, track = central_snapshot(setup, settings.snapshot).telescope, main_track(setup).telescope
wide = partial(sky_image, inner_radius=inner_radius(setup.band, setup.telescope))
publish_all(
    {
        "gpr-01-layout": lambda: layout(whole.stations, track.stations, whole.antennas),
        "gpr-02-point-sources": lambda: wide(images["sources"], "Point sources", peaked=True),
        "gpr-03-diffuse-sky": lambda: wide(images["diffuse"], "Diffuse emission"),
        "gpr-04-signal": lambda: wide(images["signal"], "21-cm signal"),
        "gpr-05-noise": lambda: sky_image(images["noise"], "Thermal noise"),
        "gpr-06-residual-sky": lambda: sky_image(
            images["data"], "After subtraction", field_deg=settings.cube.field_deg
        ),
    }
)
