"""Reading config files, and checking each setting in them against its declaration."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cache, reduce
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from dawnsift.core.paths import WORKFLOW
from dawnsift.errors import InputError
from dawnsift.settings.declare import UnknownKeyError
from dawnsift.settings.plain import overlaid, plain
from dawnsift.settings.whole import Settings

DEFAULT_CONFIG = WORKFLOW / "config" / "config.yaml"
MERGE_TAG = "tag:yaml.org,2002:merge"  # of the key <<
IN_YAML_TERMS = {
    "dataclass_type": "should be a mapping of settings",
    "dict_type": "should be a mapping of settings",
    "tuple_type": "should be a list",
    "string_type": "should be text",
    "bool_parsing": "should be true or false",
}


class _LoaderOfUniqueKeys(yaml.SafeLoader):
    """PyYAML itself keeps the last of two equal keys, and discards the settings under the first."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[Hashable, int] = {}
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.tag != MERGE_TAG:
                line = key.start_mark.line + 1
                if key.value in lines:
                    raise yaml.YAMLError(
                        f"{key.value} is set twice, on lines {lines[key.value]} and {line}. Put all "
                        "of its settings in one place."
                    )
                lines[key.value] = line
        return node


def read_config(path: str | Path) -> dict[str, Any]:
    """Read one config file, in YAML or JSON, without checking its settings."""
    try:
        text = Path(path).read_bytes()
        # JSON is YAML, except that it may be indented with tabs.
        text = text.expandtabs() if Path(path).suffix == ".json" else text
        written = yaml.load(text, _LoaderOfUniqueKeys)
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if not isinstance(written, dict):
        raise InputError(f"{path} must hold settings, such as `name: my-run`.")
    return written


@cache
def settings_adapter() -> TypeAdapter[Settings]:
    """pydantic's view of the declarations, which checks a config and gives the schema."""
    return TypeAdapter(Settings)


def _place(error: ErrorDetails, written: Any) -> list[str]:
    """The keys that lead to the fault. pydantic also lists which member of a union it tried."""
    keys = []
    for key in error["loc"]:
        if key in (range(len(written)) if isinstance(written, list) else _keys(written)):
            written = written[key]
            keys.append(str(key))
    return keys


def _keys(written: Any) -> Iterable[Any]:
    return written if isinstance(written, dict) else ()


def _message(errors: list[ErrorDetails], written: Any) -> str:
    """A sentence about the first setting that is wrong.

    A setting of several types has an error for each. The telling one is that of the type it has.
    """
    first = _place(errors[0], written)
    own = [each for each in errors if _place(each, written)[: len(first)] == first]
    error = min(own, key=lambda each: each["type"].endswith("_type"))
    where, cause = ".".join(_place(error, written)), error.get("ctx", {}).get("error")
    if isinstance(cause, UnknownKeyError):
        return f"{where}.{cause}".lstrip(".")
    if error["type"] == "missing":
        last = error["loc"][-1]
        return f"{where} needs {last}." if isinstance(last, str) else f"{where} has too few values."
    if error["type"] == "string_pattern_mismatch" and not where.startswith("downloads"):
        cause = "may hold only letters, digits, dots, hyphens and underscores"
    # pydantic's own messages start with a subject, as in "Input should be greater than 0".
    usual = error["msg"].partition(" ")[2].partition(" after validation")[0]
    return f"{where}: {error['input']!r} {cause or IN_YAML_TERMS.get(error['type'], usual)}."


def load_settings(*overlays: Mapping[str, Any]) -> Settings:
    """Lay plain settings over config/config.yaml, and check each of them by itself.

    Parameters
    ----------
    *overlays : dict
        Each is as a config file would have it. Later ones take precedence.

    Raises
    ------
    InputError
        It names the first setting that is unknown, of the wrong type or out of its range.
    """
    written = reduce(overlaid, map(plain, overlays), read_config(DEFAULT_CONFIG))
    try:
        return settings_adapter().validate_python(written)
    except ValidationError as error:
        raise InputError(_message(error.errors(), written)) from None
