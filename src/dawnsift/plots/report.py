"""report.html: one page that needs no network."""

import base64
from collections.abc import Iterable
from pathlib import Path

import jinja2
import yaml
from astropy.table import Table

from dawnsift.units import Settings


def _figure(picture: Path) -> Settings:
    table = Table.read(picture.with_suffix(".ecsv"))
    return {
        "url": "data:image/png;base64," + base64.b64encode(picture.read_bytes()).decode(),
        "caption": table.meta["caption"],
    }


def _number(value: float | None, form: str = "%.3g") -> str:
    return "\N{EN DASH}" if value is None else (form % value).replace("-", "\N{MINUS SIGN}")


def render_report(summary: Settings, pictures: Iterable[Path], provenance: Settings) -> str:
    """The page, from the summary and the PNG files that `exhibit.publish` wrote."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["n"] = _number
    return environment.get_template("report.html.j2").render(
        summary | provenance,
        figures={picture.stem: _figure(picture) for picture in pictures},
        config_text=yaml.safe_dump(provenance["config"], sort_keys=False, default_flow_style=None),
    )
