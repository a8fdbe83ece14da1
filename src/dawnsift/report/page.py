"""report.html: one page that needs no network."""

import base64
from collections.abc import Iterable
from pathlib import Path

import jinja2
import yaml
from astropy.table import Table

from dawnsift.formats.records import Record
from dawnsift.gpr.checks.verdicts import LEAST_RECOVERED


def _figure(picture: Path) -> Record:
    table = Table.read(picture.with_suffix(".ecsv"))
    return {
        "url": "data:image/png;base64," + base64.b64encode(picture.read_bytes()).decode(),
        "caption": table.meta["caption"],
    }


def _number(value: float | None, form: str = "") -> str:
    """By default to three figures, or a whole number if it has more."""
    if value is None:
        return "\N{EN DASH}"
    form = form or ("%.0f" if 999.5 <= abs(value) < 1e7 else "%.3g")
    return (form % value).replace("-", "\N{MINUS SIGN}")


def _percent(share: float | None) -> str:
    return _number(share and 100 * share, "%.0f%%")


def _lowest_limit(summary: Record) -> str:
    """A validation has corrected the limits for more injections, so its own come first."""
    limits = summary["upper_limits"]
    limits = summary.get("validation", {}).get(limits["model"], limits)
    pairs = zip(limits["upper_limit_95"], limits["k_h_mpc"], strict=True)
    if not (given := [(limit, k) for limit, k in pairs if limit is not None]):
        return "none can be given"
    return "Δ² < {} mK² at k = {} h/Mpc".format(*map(_number, min(given)))


def _render(template: str, summary: Record, **more: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"n": _number, "percent": _percent, "lowest_limit": _lowest_limit}
    return environment.get_template(template).render(summary, summary=summary, **more).lstrip()


def render_report(summary: Record, pictures: Iterable[Path], provenance: Record) -> str:
    """The page, from the summary and the PNG files that `exhibit.publish` wrote."""
    return _render(
        "report.html.j2",
        summary | provenance,
        least_recovered=LEAST_RECOVERED,
        figures={picture.stem: _figure(picture) for picture in pictures},
        config_text=yaml.safe_dump(provenance["config"], sort_keys=False, default_flow_style=None),
    )


def render_bands(summary: Record) -> str:
    """The page that leads to each band's report."""
    return _render("bands.html.j2", summary)
