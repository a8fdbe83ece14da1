"""The config that `dawnsift init` writes."""

from pathlib import Path

from dawnsift.core.paths import WORKFLOW
from dawnsift.errors import InputError

HEADER = """\
# Every setting of dawnsift, at its default. Delete any that you do not change.
# Those marked STAND-IN are smaller than the papers', and the report lists them.
# `dawnsift check --configfile FILE` checks this file, and `dawnsift run --configfile FILE` runs it.
"""


def write_template(path: Path) -> None:
    """The defaults with their comments, for a run named my-run."""
    defaults = (WORKFLOW / "config" / "config.yaml").read_text(encoding="utf-8")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(f"{HEADER}\nname: my-run{defaults.partition('\nname: demo')[2]}")
    except FileExistsError:
        raise InputError(f"{path} exists. Name another file: dawnsift init other.yaml") from None
