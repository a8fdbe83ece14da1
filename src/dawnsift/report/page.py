"""report.html: one page that needs no network."""

import base64
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import jinja2
import yaml
from astropy.table import Table

from dawnsift.formats.records import read_json
from dawnsift.gpr.checks.validation_results import ModelValidation, ValidationSummary
from dawnsift.gpr.checks.verdicts import LEAST_RECOVERED
from dawnsift.gpr.summary import GprSummary
from dawnsift.inference.summary import InferenceSummary
from dawnsift.report.provenance import HowItWasMade
from dawnsift.settings.plain import excerpt
from dawnsift.settings.whole import AFFECT_RESULTS


class Picture(NamedTuple):
    """A figure as the page embeds it: a data URL of the image, and its caption."""

    url: str
    caption: str

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a PNG file that `exhibit.publish` wrote, and the caption in the table beside it."""
        url = "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()
        return cls(url, Table.read(path.with_suffix(".ecsv")).meta["caption"])


@dataclass(frozen=True)
class RunSummary:
    """The parts of one band's `summary.json` that a page shows."""

    gpr: GprSummary
    validation: dict[str, ModelValidation]
    inference: InferenceSummary | None = None

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a band's `summary.json`."""
        return cls.from_mapping(read_json(path, "summary"))

    @classmethod
    def from_mapping(cls, stored: Mapping[str, Any]) -> Self:
        """Build the summary from the contents of a `summary.json`.

        A chain that has not been run has no keys in that file.
        """
        validation = ValidationSummary.from_mapping({"validation": stored.get("validation", {})})
        inference = InferenceSummary.from_mapping(stored) if "inference" in stored else None
        return cls(GprSummary.from_mapping(stored), validation.validation, inference)

    @property
    def lowest_limit(self) -> str:
        """The lowest 95% upper limit and its k, as a phrase for the page.

        If the model was validated, the validation's limits are used, since they are corrected for
        more injections.
        """
        own = self.gpr.upper_limits
        limits = self.validation.get(own.model) or own
        pairs = zip(limits.upper_limit_95, limits.k_h_mpc, strict=True)
        if not (given := [(limit, k) for limit, k in pairs if math.isfinite(limit)]):
            return "none can be given"
        return "Δ² < {} mK² at k = {} h/Mpc".format(*map(_number, min(given)))


def _number(value: float | None, form: str = "") -> str:
    """By default to three figures, or a whole number if it has more."""
    if value is None or not math.isfinite(value):
        return "\N{EN DASH}"
    form = form or ("%.0f" if 999.5 <= abs(value) < 1e7 else "%.3g")
    return (form % value).replace("-", "\N{MINUS SIGN}")


def _percent(share: float | None) -> str:
    return _number(share and 100 * share, "%.0f%%")


def _render(template: str, **names: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"n": _number, "percent": _percent}
    return environment.get_template(template).render(names).lstrip()


def render_report(summary: RunSummary, pictures: Iterable[Path], making: HowItWasMade) -> str:
    """The HTML of one band's report. `pictures` are PNG files that `exhibit.publish` wrote."""
    config = excerpt(making.settings, *AFFECT_RESULTS)
    return _render(
        "report.html.j2",
        **vars(summary.gpr) | vars(making) | {"validation": summary.validation},
        summary=summary,
        least_recovered=LEAST_RECOVERED,
        figures={picture.stem: Picture.read(picture) for picture in pictures},
        config_text=yaml.safe_dump(config, sort_keys=False, default_flow_style=None),
    )


def render_bands(name: str, bands: Mapping[str, RunSummary]) -> str:
    """The HTML of the page that links to the report of each band of the named run."""
    return _render("bands.html.j2", name=name, bands=bands)
