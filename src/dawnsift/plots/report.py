"""report.html: one page that needs no network."""

from typing import Any

import jinja2

from dawnsift import __version__
from dawnsift.image import ImageCube
from dawnsift.plots.images import sky_images
from dawnsift.plots.spectra import cylindrical_spectra, recovered_spectra
from dawnsift.plots.style import data_url
from dawnsift.units import Array

TITLES = {
    "sources": "Point sources",
    "diffuse": "Diffuse emission",
    "signal": "21-cm signal",
    "noise": "Thermal noise",
    "observed": "Before subtraction",
    "data": "After subtraction",
}


def _titled[T](named: dict[str, T]) -> dict[str, T]:
    return {title: named[name] for name, title in TITLES.items() if name in named}


def render_report(
    summary: dict[str, Any], spectra: dict[str, dict[str, Array]], images: dict[str, ImageCube]
) -> str:
    """The page, from the summary, the cubes' spectra and the deconvolved images."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("dawnsift.plots", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    return environment.get_template("report.html.j2").render(
        summary,
        version=__version__,
        recovered=data_url(recovered_spectra(summary)),
        cylindrical=data_url(cylindrical_spectra(_titled(spectra))),
        images=data_url(sky_images(_titled(images))) if images else None,
        image_mhz=images["data"].freq_hz[0] / 1e6 if images else None,
    )
