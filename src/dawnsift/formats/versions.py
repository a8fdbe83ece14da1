"""The version of each format that dawnsift stores."""

from pathlib import Path

from dawnsift.errors import InputError

VERSIONS = {
    "catalogue": 1,
    "cube": 1,
    "denoiser": 1,
    "figure": 1,
    "fit": 1,
    "image": 1,
    "measurements": 1,
    "ps_eor": 1,
    "record": 1,
    "simulations": 1,
    "spectra": 1,
    "stokes": 1,
    "summary": 1,
    "table": 1,
    "vae": 1,
    "visibilities": 1,
}


def stamp(kind: str) -> str:
    """The label that a file of this kind carries, such as "dawnsift-cube-1"."""
    return f"dawnsift-{kind}-{VERSIONS[kind]}"


def require(kind: str, found: object, path: str | Path) -> None:
    """Raise an `InputError` unless `found`, the label in the file, is this kind's `stamp`."""
    if found != stamp(kind):
        raise InputError(
            f"{path} has the format {found!r}, but {stamp(kind)!r} is needed. "
            "If a later dawnsift wrote it, upgrade."
        )
