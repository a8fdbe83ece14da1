"""The files that are generated from the declarations: the default config, its schema and its page."""

import textwrap
from collections.abc import Iterator
from dataclasses import Field, fields, is_dataclass
from inspect import getdoc
from typing import Any, cast

import yaml
from pydantic import TypeAdapter

from dawnsift.settings.declare import REQUIRED
from dawnsift.settings.gpr import SHIPPED_MODELS
from dawnsift.settings.plain import alternatives, plain
from dawnsift.settings.reading import settings_adapter
from dawnsift.settings.whole import Settings

GENERATED = "`make settings` generates this file from the declarations in src/dawnsift/settings/."
CONFIG_HEADER = f"""\
# The demo: the experiment of Liu, de Lera Acedo and Sims at a size that suits a laptop.
# Settings marked REDUCED differ from the paper's, and the report lists them.
# `snakemake --configfile mine.yaml` overlays this file, so yours holds only what it changes.
# {GENERATED}
"""
PAGE_HEADER = f"""\
# Settings

[`config.yaml`](config.yaml) holds the defaults, which are the demo's. A file given to `--configfile` is laid
over it: mappings merge key by key, and anything else is replaced whole. `dawnsift init` writes a short one to
edit, and `dawnsift check --configfile FILE` checks one. A REDUCED setting is smaller than the papers', or
synthetic. [Models and priors](../docs/models.md) have a page of their own,
and editors can use the [schema](config.schema.yaml).

{GENERATED}
"""
TABLE_HEAD = "| Key | Default | Unit | Allowed | Meaning |\n|---|---|---|---|---|"
TYPES = {"string": "text", "boolean": "true or false", "array": "list", "object": "mapping"}
BOUNDS = {
    "minimum": "≥ {}",
    "exclusiveMinimum": "> {}",
    "maximum": "≤ {}",
    "exclusiveMaximum": "< {}",
    "multipleOf": "a multiple of {}",
    "pattern": "matching `{}`",
}
WIDTH = 100


def one_line(value: Any) -> str:
    """A setting's value as YAML on one line."""
    return yaml.safe_dump([plain(value)], default_flow_style=True, sort_keys=False, width=9999)[
        1:-2
    ]


def _meaning(declared: Field[Any], value: Any) -> str:
    """A group is explained by its class's docstring, and any other setting by its declaration."""
    if is_dataclass(value):
        return " ".join((getdoc(value) or "").split())
    paper = declared.metadata["full_setting"]
    return declared.metadata["description"] + (
        f" REDUCED: the full setting is {paper}." if paper else ""
    )


def comment(declared: Field[Any], value: Any, indent: str) -> list[str]:
    """The lines of YAML comment that explain a setting which has this value."""
    unit = declared.metadata.get("unit")
    text = (f"[{unit}] " if unit else "") + _meaning(declared, value)
    start = f"{indent}# "
    return textwrap.wrap(text, WIDTH, initial_indent=start, subsequent_indent=start)


def _config_lines(group: Any, indent: str = "") -> Iterator[str]:
    for declared in fields(group):
        value, key = getattr(group, declared.name), f"{indent}{declared.name}:"
        yield from [] if indent else [""]
        yield from comment(declared, value, indent)
        if is_dataclass(value):
            yield from [key, *_config_lines(value, indent + "  ")]
        elif isinstance(value, dict) and declared.name == "models":  # with their own comments
            models = SHIPPED_MODELS.read_text(encoding="utf-8")
            yield from [key, textwrap.indent(models, indent + "  ").rstrip()]
        elif isinstance(value, dict):
            entries = yaml.safe_dump(plain(value), default_flow_style=None, sort_keys=False)
            yield from [key, textwrap.indent(entries, indent + "  ").rstrip()]
        else:
            yield f"{key} {one_line(value)}"


def _allowed(schema: dict[str, Any]) -> str:
    """The values that a JSON schema allows, in words."""
    if "enum" in schema:
        return ", ".join(f"`{one_line(value)}`" for value in schema["enum"])
    if "anyOf" in schema:
        return "; or ".join(map(_allowed, schema["anyOf"]))
    kind = schema.get("type", "object")
    bounds = ", ".join(form.format(schema[key]) for key, form in BOUNDS.items() if key in schema)
    text = f"{TYPES.get(kind, kind)} {bounds}".strip()
    if (least := schema.get("minItems", 0)) > 1:
        text += f" of {least}" + ("" if least == schema.get("maxItems") else " or more")
    item = schema.get("items") or schema.get("prefixItems", [None])[0]
    return f"{text} ({_allowed(item)})" if item else text


def _rows(kind: Any, group: Any, prefix: str) -> Iterator[str]:
    """A table row for each setting of a group. A `group` of None has no defaults to show."""
    for declared in fields(kind):
        value, path = getattr(group, declared.name, REQUIRED), prefix + declared.name
        if is_dataclass(value):
            cells = ["", "", ""]
        else:
            shown = list(value) if isinstance(value, dict) else value
            default = "" if value is REQUIRED else f"`{one_line(shown)}`"
            allowed = _allowed(TypeAdapter(cast(type, declared.type)).json_schema())
            cells = [default, declared.metadata["unit"], allowed]
        cells = [f"`{path}`", *cells, _meaning(declared, value).replace("<", r"\<")]
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
        if isinstance(value, dict):
            entry = next(iter(value.values()))
            yield from _rows(entry, None, f"{path}.<name>.") if is_dataclass(entry) else []
        for inner in filter(is_dataclass, alternatives(declared.type)):
            yield from _rows(inner, value if is_dataclass(value) else None, f"{path}.")


def _page(defaults: Settings) -> str:
    sections: dict[str, list[str]] = {}
    groups = {key for key, value in plain(defaults).items() if isinstance(value, dict)}
    for row in _rows(Settings, defaults, ""):
        top = row.split("`")[1].partition(".")[0]
        sections.setdefault(f"`{top}`" if top in groups else "The run", []).append(row)
    tables = (["", f"## {title}", "", TABLE_HEAD, *rows, ""] for title, rows in sections.items())
    return PAGE_HEADER + "".join(map("\n".join, tables))


def generated_files() -> dict[str, str]:
    """The text of each generated file in config/, by its name."""
    defaults, schema = Settings(), settings_adapter().json_schema()
    for each in schema["$defs"].values():
        for entry in each.get("properties", {}).values():
            entry.pop("title", None)  # it only repeats the key
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema
    schema_text = yaml.safe_dump(schema, default_flow_style=None, sort_keys=False, width=WIDTH)
    return {
        "config.yaml": CONFIG_HEADER + "\n".join(_config_lines(defaults)) + "\n",
        "config.schema.yaml": f"# {GENERATED}\n{schema_text}",
        "README.md": _page(defaults),
    }


if __name__ == "__main__":
    from dawnsift.core.paths import WORKFLOW

    for name, text in generated_files().items():
        (WORKFLOW / "config" / name).write_text(text, encoding="utf-8")
