"""Reading config files outside Snakemake, and overlaying them as it does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from dawnsift.core.paths import WORKFLOW
from dawnsift.core.units import Settings
from dawnsift.errors import InputError
from dawnsift.planning.checks import validate


def overlaid(base: Any, changes: Any) -> Any:
    """Mappings merge key by key. Anything else is replaced whole."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: overlaid(base.get(key), value) for key, value in changes.items()}


def read_config(path: str | Path) -> Settings:
    try:
        settings = yaml.safe_load(Path(path).read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path} must hold settings, such as `name: my-run`.")
    return settings


def defaults() -> Settings:
    return read_config(WORKFLOW / "config" / "config.yaml")


def load_config(overlays: Sequence[str | Path] = ()) -> Settings:
    """The defaults with each file laid over them, checked."""
    config = defaults()
    for path in overlays:
        config = overlaid(config, read_config(path))
    return validate(config)
