"""Results that are stored as JSON, or as a NumPy archive, under the names of their fields."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ClassVar, Self, Union, dataclass_transform, get_args, get_origin

import numpy as np

from dawnsift.core.units import Array
from dawnsift.formats import records


def inline(prefix: str = "") -> Any:
    """Declare a field whose own keys are stored beside those of its parent, after a `prefix`."""
    return field(metadata={"prefix": prefix})


@dataclass_transform(frozen_default=True, kw_only_default=True)
def result[T](cls: type[T]) -> type[T]:
    """A class decorator that makes a frozen dataclass whose fields are given by keyword."""
    return dataclass(frozen=True, kw_only=True)(cls)


def _if_given(kind: Any) -> Any:
    """The type that an optional field has when it is not None."""
    is_union = get_origin(kind) in (Union, UnionType)
    return next(each for each in get_args(kind) if each is not NoneType) if is_union else kind


def _items(value: Any) -> Iterator[tuple[str, Any]]:
    declared = {each.name: each for each in fields(value)}
    for key, item in vars(value).items():
        if key not in declared:
            if not hasattr(type(value), key):  # a key of another release's, and no cached property
                yield key, item
        elif (prefix := declared[key].metadata.get("prefix")) is None:
            yield key, as_mapping(item)
        elif item is None:
            yield from (
                (prefix + each.name, None) for each in fields(_if_given(declared[key].type))
            )
        else:
            yield from ((prefix + name, each) for name, each in as_mapping(item).items())


def as_mapping(value: Any) -> Any:
    """Turn a result into the form in which it is stored, with a dictionary for each dataclass."""
    if is_dataclass(value):
        return dict(_items(value))
    if isinstance(value, dict):
        return {key: as_mapping(item) for key, item in value.items()}
    return [as_mapping(item) for item in value] if isinstance(value, list) else value


def _converted(kind: Any, stored: Any) -> Any:
    if stored is None:
        return np.nan if kind is float else None  # JSON has no NaN
    kind = _if_given(kind)
    if kind is Array:
        values = np.asarray(stored)
        return values.astype(float) if values.dtype == object else values
    if is_dataclass(kind):
        return _rebuilt(kind, dict(stored))
    if get_origin(kind) is dict:
        return {key: _converted(get_args(kind)[1], item) for key, item in stored.items()}
    if get_origin(kind) is list:
        return [_converted(get_args(kind)[0], item) for item in stored]
    return stored.item() if isinstance(stored, np.ndarray) else stored


def _taken_inline(declared: Field[Any], stored: dict[str, Any]) -> dict[str, Any] | None:
    """Remove the keys of an inline field from those of its parent. It is None if they all are."""
    kind, prefix = _if_given(declared.type), declared.metadata["prefix"]
    if is_dataclass(kind):
        keys = [key for each in fields(kind) if (key := prefix + each.name) in stored]
    else:
        keys = [key for key in stored if key.startswith(prefix)]
    own = {key.removeprefix(prefix): stored.pop(key) for key in keys}
    return None if is_dataclass(kind) and all(each is None for each in own.values()) else own


def _rebuilt(kind: Any, stored: dict[str, Any]) -> Any:
    """An earlier release's file is read whole: it may lack some fields, and have others."""
    made = object.__new__(kind)
    for each in fields(kind):
        if "prefix" in each.metadata:
            vars(made)[each.name] = _converted(each.type, _taken_inline(each, stored))
        elif each.name in stored:
            vars(made)[each.name] = _converted(each.type, stored.pop(each.name))
        elif each.default is not MISSING:
            vars(made)[each.name] = each.default
    vars(made).update(stored)
    return made


class Stored:
    """The base of a result that has a file of its own. `KIND` names its format in docs/formats.md.

    A path that ends in .npz is a NumPy archive, and any other is JSON.
    """

    KIND: ClassVar[str]

    @classmethod
    def from_mapping(cls, stored: Mapping[str, Any]) -> Self:
        """Rebuild a result from the dictionary that `as_mapping` gave."""
        return _rebuilt(cls, dict(stored))

    def arrays(self) -> dict[str, Array]:
        """The result's values as named arrays, as its .npz file holds them. None is left out."""
        known = {key: each for key, each in as_mapping(self).items() if each is not None}
        return {key: np.asarray(each) for key, each in known.items()}

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a file that `write` wrote, in this release or in an earlier one."""
        reader = records.read_arrays if Path(path).suffix == ".npz" else records.read_json
        return cls.from_mapping(reader(path, cls.KIND))

    def write(self, path: str | Path) -> None:
        """Write the result, so that its file appears whole or not at all."""
        if Path(path).suffix == ".npz":
            records.write_arrays(path, self.KIND, self.arrays())
        else:
            records.write_json(path, self.KIND, as_mapping(self))
