"""Checking settings against config.schema.yaml, with messages that name the setting."""

import math
from typing import Any

import jsonschema
import yaml

from dawnsift.core.paths import WORKFLOW
from dawnsift.core.units import Settings
from dawnsift.errors import InputError, suggestion


def _typed(value: Any, schema: Settings, where: str) -> Any:
    """A copy with no unknown key, in which numbers are numbers: YAML reads 1e-3 as text."""
    kinds = schema.get("type", "")
    if isinstance(value, dict) and "object" in kinds:
        known, other = schema.get("properties", {}), schema.get("additionalProperties", False)
        for key in value:
            if key not in known and not other:
                raise InputError(f"{where}{key} is not a setting. {suggestion(key, list(known))}")
        other = other if isinstance(other, dict) else {}
        return {k: _typed(item, known.get(k, other), f"{where}{k}.") for k, item in value.items()}
    if isinstance(value, list):
        items = schema.get("items", {})
        numbered = "properties" in items
        return [_typed(item, items, where + f"{n}." * numbered) for n, item in enumerate(value)]
    if isinstance(value, str) and "string" in kinds:
        return value
    if isinstance(value, str | float) and ("number" in kinds or "integer" in kinds):
        try:
            number = float(value)
        except ValueError:
            return value
        if not math.isfinite(number):
            raise InputError(f"{where[:-1]}: {value} is not a finite number.")
        return int(number) if number.is_integer() else number
    return value


def conform(config: Settings) -> Settings:
    """The settings with their proper types, or an error about the first that is wrong."""
    schema = yaml.safe_load((WORKFLOW / "config" / "config.schema.yaml").read_bytes())
    typed: Settings = _typed(config, schema, "")
    error = next(jsonschema.Draft202012Validator(schema).iter_errors(typed), None)
    if error is None:
        return typed
    where = ".".join(str(part) for part in error.absolute_path)
    if error.validator == "pattern" and not where.startswith("downloads"):
        raise InputError(f"{where}: {error.instance!r} may hold only letters, digits and _ . -")
    raise InputError(f"{where}: {error.message}.")
