"""The page that leads to each band's report."""

from pathlib import Path

import jinja2

from dawnsift.units import Settings


def render_bands(summary: Settings) -> str:
    template = Path(__file__).with_name("bands.html.j2").read_text(encoding="utf-8")
    return str(jinja2.Template(template, autoescape=True, trim_blocks=True).render(summary))
