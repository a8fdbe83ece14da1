"""Writes config/README.md, from the schema and the comments of config.yaml."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

CONFIG = Path(__file__).resolve().parents[1] / "config"
INTRODUCTION = """\
# Settings

[`config.yaml`](config.yaml) holds the defaults, which are the demo's. A file given to `--configfile` is laid
over it: mappings merge key by key, and anything else is replaced whole. `dawnsift init` writes a copy to
edit, and `dawnsift check --configfile FILE` checks one. A STAND-IN is smaller than the papers' setting, or
synthetic. [Models and priors](../docs/models.md) have a page of their own.

`python docs/settings_page.py` generates this page from that file and the [schema](config.schema.yaml).
"""
HEAD = "| Key | Default | Allowed | Meaning |\n|---|---|---|---|"
TYPES = {"string": "text", "boolean": "true or false", "array": "list", "object": "mapping"}
BOUNDS = {
    "minimum": "≥ {}",
    "exclusiveMinimum": "> {}",
    "maximum": "≤ {}",
    "exclusiveMaximum": "< {}",
    "multipleOf": "a multiple of {}",
    "pattern": "matching `{}`",
}


def allowed(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return ", ".join(f"`{flow(value)}`" for value in schema["enum"])
    if options := schema.get("anyOf", schema.get("oneOf")):
        return "; or ".join(map(allowed, options))
    kinds = schema.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    text = " or ".join(TYPES.get(kind, kind) for kind in kinds if kind != "null")
    bounds = [form.format(schema[key]) for key, form in BOUNDS.items() if key in schema]
    text = f"{text} {', '.join(bounds)}".strip()
    if "array" in kinds:
        least = schema.get("minItems", 0)
        text += (
            f" of {least}"
            if least == schema.get("maxItems")
            else f" of {least} or more" * (least > 1)
        )
        text += f" ({allowed(schema['items'])})" if schema.get("items") else ""
    return text + ", or null" * ("null" in kinds)


def flow(value: Any) -> str:
    """The value as YAML on one line."""
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=999)[1:-2]


def comments(node: yaml.Node, lines: list[str], path: str = "") -> Iterator[tuple[str, str]]:
    """For each key that starts a line, the comments just above it and at that line's end."""
    if isinstance(node, yaml.MappingNode) and not node.flow_style:
        for key, value in node.value:
            number = key.start_mark.line
            above = itertools.takewhile(
                lambda line: line.lstrip().startswith("#"), reversed(lines[:number])
            )
            parts = [
                lines[number].partition(" # ")[2],
                " ".join(line.strip("# ") for line in reversed(list(above))),
            ]
            yield path + key.value, ". ".join(part for part in parts if part)
            yield from comments(value, lines, f"{path}{key.value}.")


def rows(
    path: str, schema: dict[str, Any], default: Any, notes: dict[str, str], like: str
) -> Iterator[str]:
    """The rows of a key and of those under it. `like` is where config.yaml has its comment."""
    named = schema.get("additionalProperties")
    children = schema.get("properties", {})
    given = default if isinstance(default, dict) else {}
    if children or isinstance(named, dict):
        shown = ", ".join(f"`{name}`" for name in given if not children)
        shown = "`null`" if default is None else shown
        kind = allowed(schema) if "null" in schema["type"] else ""
    else:
        shown, kind = f"`{flow(default)}`", allowed(schema)
    namesakes = [key for key in notes if notes[key] and key.endswith("." + path.split(".")[-1])]
    note = notes.get(like) or (f"see `{namesakes[0]}`" if namesakes and not children else "")
    cells = [f"`{path}`", shown, kind, note.replace("<", r"\<")]
    if any(cells[1:]):
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
    for key, child in children.items():
        yield from rows(f"{path}.{key}", child, given.get(key), notes, f"{like}.{key}")
    if isinstance(named, dict) and "properties" in named:  # the first entry stands for any
        first = next(iter(given), None)
        yield from rows(f"{path}.<name>", named, given.get(first), notes, f"{like}.{first}")


def page() -> str:
    text = (CONFIG / "config.yaml").read_text(encoding="utf-8")
    schemas = yaml.safe_load((CONFIG / "config.schema.yaml").read_bytes())["properties"]
    defaults, notes = yaml.safe_load(text), dict(comments(yaml.compose(text), text.splitlines()))
    sections: dict[str, list[str]] = {"The run": []}
    for key, default in defaults.items():
        title = f"`{key}`" if "properties" in schemas[key] else "The run"
        sections.setdefault(title, []).extend(rows(key, schemas[key], default, notes, key))
    tables = ("\n".join([f"\n## {title}\n", HEAD, *each, ""]) for title, each in sections.items())
    return INTRODUCTION + "".join(tables)


if __name__ == "__main__":
    (CONFIG / "README.md").write_text(page(), encoding="utf-8")
