"""The short configs that `dawnsift init` writes."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from dawnsift.errors import InputError
from dawnsift.settings.pages import comment, one_line
from dawnsift.settings.whole import Settings

HEADER = """\
# {title}
# Any setting that is not here keeps its default: config/README.md in dawnsift's source lists them all.
# Check this file with `dawnsift check --configfile FILE`.
# Run it with `dawnsift run {target} --configfile FILE`.
"""
# For each job: what it is, its target, and the settings that users change first.
JOBS = {
    "simulation": (
        "Simulate an observation with SKA-Low, and recover its 21-cm spectrum.",
        "gpr",
        "seed field.ra_deg field.dec_deg band.start_mhz band.channel_mhz band.channels "
        "observation.total_hours sky.sources.catalogue sky.diffuse.map gpr.fit",
    ),
    "own-data": (
        "Recover the 21-cm spectrum, or limits on it, from your own observation.",
        "gpr",
        "data.cube data.images data.psf data.visibilities data.nights data.noise data.beam "
        "data.bands_mhz data.flagged_mhz data.subtract gpr.fit",
    ),
    "inference": (
        "Fit the parameters of the first galaxies to a 21-cm spectrum, or to upper limits.",
        "inference",
        "seed inference.data inference.free.log_f_star inference.free.log_f_esc "
        "inference.free.log_m_turn inference.model.physics inference.model.box_mpc "
        "inference.model.cells inference.model.redshifts inference.design.rounds",
    ),
}


def _lines(group: Any, names: list[str], indent: str = "") -> Iterator[str]:
    """The named settings of a group with their comments, in the order of their declarations."""
    for declared in fields(group):
        value, key = getattr(group, declared.name), f"{indent}{declared.name}:"
        inner = [each.partition(".")[2] for each in names if each.startswith(f"{declared.name}.")]
        gap = [] if indent else [""]
        if inner:
            yield from [*gap, key, *_lines(value, inner, indent + "  ")]
        elif declared.name in names:
            yield from [*gap, *comment(declared, value, indent), f"{key} {one_line(value)}"]


def write_template(path: Path, job: str) -> None:
    """Write a config for one of the `JOBS`, with each setting at its default, for a run named my-run."""
    title, target, names = JOBS[job]
    lines = _lines(Settings(name="my-run"), ["name", *names.split()])
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(HEADER.format(title=title, target=target) + "\n".join(lines) + "\n")
    except FileExistsError:
        raise InputError(f"{path} exists. Name another file: dawnsift init other.yaml") from None
