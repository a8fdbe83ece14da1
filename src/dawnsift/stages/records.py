"""The record of what made each result.

The record of `results/<name>/cubes/data.h5` is `results/<name>/records/cubes/data.h5.json`, and so
on. Records travel with the results, and they alone decide whether a result is up to date.
Every job imports this module, so it imports nothing that is slow to load.
"""

import contextlib
import json
import os
import re
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from dawnsift.core.seeds import digest
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic
from dawnsift.stages.digests import content_digest

RESULTS, RECORDS = "results", "records"
FROM_CONTENT = "sha256:"


@dataclass(frozen=True)
class Recipe:
    """All that one job's result depends on, but for the contents of its input files.

    It holds only the types of JSON, so that a recipe which is read back equals a new one.
    """

    stage: str
    wildcards: dict[str, str]
    version: int
    settings: dict[str, Any]
    params: dict[str, Any]
    inputs: list[str]


def record_path(result: str | Path) -> Path | None:
    """Where the record of a result is kept. A path that is in no run's folder has none."""
    parts = Path(result).parts
    if len(parts) < 3 or parts[0] != RESULTS:
        return None
    return Path(*parts[:2], RECORDS, *parts[2:-1], f"{parts[-1]}.json")


def _run_of(path: str | Path) -> str | None:
    """The name of the run whose folder holds a path, if any does."""
    return Path(path).parts[1] if record_path(path) else None


def _renamed(text: str, old: str, new: str) -> str:
    """The text of a record, as it would be if its run had always had the `new` name."""
    return re.sub(rf'("{RESULTS}/|"run": "){re.escape(old)}(?=[/"])', rf"\g<1>{new}", text)


@dataclass(frozen=True)
class Provenance:
    """What made one result.

    Attributes
    ----------
    name : str
        The name of the run. If its folder is renamed, `read` gives the new name and the new paths.
    recipe : Recipe
    origins : dict
        What each input was when the job started: the `identity` of another of the run's results,
        or else the digest of the file's content.
    identity : str
        A digest of everything that led to the result, all the way back to the user's files.
    finished_ns : int
        When the job ended, in nanoseconds since 1970.
    """

    name: str
    recipe: Recipe
    origins: dict[str, str]
    identity: str
    finished_ns: int

    @classmethod
    def read(cls, result: str | Path) -> Self | None:
        """The provenance of a result, or None if it has no record that can be read."""
        if not (path := record_path(result)):
            return None
        try:
            stored = json.loads(text := path.read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            return None
        versions.require("record", stored.get("format"), path)
        if (name := path.parts[1]) != stored["name"]:
            stored = json.loads(_renamed(text, stored["name"], name))
        recipe = Recipe(**stored["recipe"])
        return cls(name, recipe, stored["origins"], stored["identity"], stored["finished_ns"])

    def predates(self, path: str) -> bool:
        """Whether an input from the same run has been made again since, as `--forcerun` does."""
        made = Provenance.read(path) if os.path.exists(path) else None
        return made is not None and made.finished_ns > self.finished_ns

    def write(self, result: str | Path) -> None:
        """Write the record of a result. One that is in the cache needs none: its name is a digest."""
        if path := record_path(result):
            text = json.dumps({"format": versions.stamp("record"), **asdict(self)}, indent=1)
            with atomic(path) as partial:
                partial.write_text(text + "\n", encoding="utf-8")
                os.utime(partial, ns=(self.finished_ns, self.finished_ns))

    def restore_date(self, result: str | Path) -> None:
        """Give a result its own date back, if it was copied without it.

        Snakemake reruns any job whose input is newer than its output, and `cp -r` or `scp -r` date
        files in the order that they copy them. Such a copy changes the date of the record too.
        """
        path, second = record_path(result), 10**9
        if path and abs(path.stat().st_mtime_ns - self.finished_ns) > second // 2:
            for each in (Path(result), Path(result, ".snakemake_timestamp"), path):
                with contextlib.suppress(OSError):  # it is absent, or is not ours to change
                    os.utime(each, ns=(self.finished_ns, self.finished_ns))


def content_origin(path: str, memory: str | Path) -> str:
    """How a record knows an input that is no result of its run: by the digest of its content."""
    return FROM_CONTENT + content_digest(path, memory)


def overtaken(results: Iterable[str]) -> set[str]:
    """Those of some results that rest, however remotely, on one that has been made again since."""

    @cache
    def is_overtaken(result: str) -> bool:
        if not (made := Provenance.read(result)):
            return False
        own = [path for path, was in made.origins.items() if not was.startswith(FROM_CONTENT)]
        return any(made.predates(path) or is_overtaken(path) for path in own)

    return set(filter(is_overtaken, results))


class RunningJob:
    """Removes the records of a job's `outputs` as it starts, and writes new ones if it succeeds.

    `memory` is the folder in which the digests of files are remembered.
    """

    def __init__(self, recipe: Recipe, outputs: Iterable[str], memory: str | Path) -> None:
        self._recipe = recipe
        self._outputs = {each: path for each in outputs if (path := record_path(each))}
        for path in self._outputs.values():
            path.unlink(missing_ok=True)
        self._name = next(map(_run_of, self._outputs), None)
        self._origins = {each: self._origin(each, memory) for each in recipe.inputs if self._name}

    def _origin(self, path: str, memory: str | Path) -> str:
        made = Provenance.read(path) if _run_of(path) == self._name else None
        return made.identity if made else content_origin(path, memory)

    def succeeded(self) -> None:
        """Record what made each output."""
        identity = digest(asdict(self._recipe), self._origins)
        made = Provenance(str(self._name), self._recipe, self._origins, identity, time.time_ns())
        for output in self._outputs:
            made.write(output)
