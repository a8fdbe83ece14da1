"""Settings as the mappings, lists, numbers and text that JSON and YAML hold, and back again.

A job is given an `excerpt`, which holds only the settings that its rule declares. It reruns when
any of those change, and cannot read any other, so its result never rests on an undeclared setting.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, TypeAliasType, Union, get_args, get_origin


def plain(value: Any) -> Any:
    """Turn groups of settings into dictionaries, tuples into lists, and paths into text."""
    if is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, Path) else value


def overlaid(base: Any, changes: Any) -> Any:
    """Lay plain settings over others. Mappings merge key by key, and all else is replaced whole."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: overlaid(base.get(key), value) for key, value in changes.items()}


def excerpt(settings: object, *names: str) -> dict[str, Any]:
    """Some of the settings, as plain values.

    Examples
    --------
    >>> excerpt(Settings(), "seed", "cube.field_deg")
    {'seed': 1, 'cube': {'field_deg': 4}}
    """
    chosen: dict[str, Any] = {}
    for name in names:
        first, _, rest = name.partition(".")
        value = getattr(settings, first)
        chosen = overlaid(chosen, {first: excerpt(value, rest) if rest else plain(value)})
    return chosen


def alternatives(kind: Any) -> list[Any]:
    """The types that an annotation allows, without their limits."""
    if isinstance(kind, TypeAliasType):
        return alternatives(kind.__value__)
    if get_origin(kind) is Annotated:
        return alternatives(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return [each for member in get_args(kind) for each in alternatives(member)]
    return [kind]


def _restored(annotation: Any, value: Any) -> Any:
    for kind in alternatives(annotation):
        if isinstance(value, dict) and isinstance(kind, type) and is_dataclass(kind):
            return restore(kind, value)
        if isinstance(value, dict) and get_origin(kind) is dict:
            return {key: _restored(get_args(kind)[1], item) for key, item in value.items()}
        if isinstance(value, list) and get_origin(kind) is tuple:
            return tuple(_restored(get_args(kind)[0], item) for item in value)
    return value


def restore[T](kind: type[T], values: Mapping[str, Any]) -> T:
    """The inverse of `plain` and of `excerpt`, for settings that have been checked already.

    Reading a setting that `values` lacks raises an `AttributeError`.
    """
    made, declared = object.__new__(kind), vars(kind)["__dataclass_fields__"]
    for key, value in values.items():
        object.__setattr__(made, key, _restored(declared[key].type, value))
    return made
