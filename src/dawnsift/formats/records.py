"""Versioned records: JSON for results that people read, NumPy archives for arrays."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from dawnsift.core.units import Array
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic


def _plain(value: Any) -> Any:
    """The value in JSON's types, with null for what is not a finite number."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value


def write_json(path: str | Path, kind: str, record: dict[str, Any]) -> None:
    """Write a record as JSON, stamped with its `kind`. NaN and infinity become null."""
    text = json.dumps({"format": versions.stamp(kind), **_plain(record)}, indent=1)
    with atomic(path) as partial:
        partial.write_text(text + "\n", encoding="utf-8")


def read_json(path: str | Path, kind: str) -> dict[str, Any]:
    """Read a record that `write_json` wrote, and check that it is of this `kind`."""
    record: dict[str, Any] = json.loads(Path(path).read_bytes())
    versions.require(kind, record.pop("format", None), path)
    return record


def write_arrays(path: str | Path, kind: str, arrays: dict[str, Any]) -> None:
    """Write named arrays as a NumPy archive, stamped with its `kind`."""
    with atomic(path) as partial, partial.open("wb") as file:
        np.savez(file, format=versions.stamp(kind), **arrays)


def read_arrays(path: str | Path, kind: str) -> dict[str, Array]:
    """Read the arrays that `write_arrays` wrote, and check that they are of this `kind`."""
    with np.load(path, allow_pickle=False) as archive:
        arrays = dict(archive)
    versions.require(kind, str(arrays.pop("format", None)), path)
    return arrays
