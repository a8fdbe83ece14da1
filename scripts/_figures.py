"""What the jobs that draw share."""

from collections.abc import Callable
from pathlib import Path

from _job import params

from dawnsift.report.exhibit import Exhibit, publish
from dawnsift.report.style import use_style


def publish_all(makers: dict[str, Callable[[], Exhibit]]) -> None:
    """Draw those of the named figures that the rule has captions for."""
    use_style()
    for stem, caption in params.captions.items():
        publish(makers[Path(stem).name](), stem, caption, params.footer, params.stand_ins)
