"""What each job of some runs should be, and whether the results on disk are that already."""

import json
import os
import shutil
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import zip_longest
from pathlib import Path

from dawnsift.errors import InputError
from dawnsift.settings.plain import excerpt, plain
from dawnsift.settings.whole import Run
from dawnsift.stages import denoiser, gpr, inference, own_data, reports, simulation  # noqa: F401
from dawnsift.stages.costs import estimate
from dawnsift.stages.costs.cost import Cost
from dawnsift.stages.declare import STAGES, Job
from dawnsift.stages.records import (
    FROM_CONTENT,
    RECORDS,
    RESULTS,
    Provenance,
    Recipe,
    content_origin,
    record_path,
)

type Wildcards = Mapping[str, str]

PUBLISHED = ("figures", "export")  # the folders that people take results from
OUTDATED = "outdated"


class Change(StrEnum):
    """Why a result is out of date."""

    NO_RECORD = "no-record"
    NOT_IN_THE_RUN = "no-longer-in-the-run"
    VERSION = "stage-has-a-new-version"
    SETTINGS = "settings-changed"
    INPUT = "input-changed"


def _flat(files: Mapping[str, str | Sequence[str]]) -> list[str]:
    return [path for each in files.values() for path in ([each] if isinstance(each, str) else each)]


def refuse_other_kind(run: Run) -> None:
    """Refuse to put the results of a user's data over those of a simulation, or the reverse."""
    folder = Path(RESULTS, run.name)
    simulated = any((folder / "sky" / name).exists() for name in simulation.SKY_FILES.values())
    own = not simulated and any([*folder.glob("cubes/data.h5"), *folder.glob("*/cubes/data.h5")])
    if own if run.simulated else simulated:
        held, new = ("your own data", "a simulation")[:: 1 if own else -1]
        raise InputError(
            f"name: {folder} holds the results of {held}, and this config is for {new}. Give the "
            "run another name, such as `name: my-field`, or move that folder away."
        )


class Plan:
    """The jobs of a run's bands, and the state of their results when the plan was made.

    Parameters
    ----------
    runs : sequence of Run
        One for each band. The wildcard `run` is a band's folder within `results/`.
    chains : callable, optional
        It gives the chains that the command asks for: see `Job.optional_inputs`. Snakemake knows
        those only after it has read the rules. By default there are none.
    """

    def __init__(self, runs: Sequence[Run], chains: Callable[[], Collection[str]] = tuple) -> None:
        self.runs = {run.folder.removeprefix(f"{RESULTS}/"): run for run in runs}
        self.folder = Path(RESULTS, runs[0].name)
        self._cache = os.path.expanduser(runs[0].cache)
        self.memory = os.path.join(self._cache, "digests")
        self._chains = chains
        self._costs: dict[str, dict[str, Cost]] = {}
        self._recipes: dict[str, Recipe] = {}
        self._changes: dict[str, Change | None] = {}
        self._identities: dict[str, str] = {}

    def _job(self, name: str, wildcards: Wildcards) -> tuple[Run, Job]:
        """A job that runs share has no wildcard `run`. It belongs to the first run that has it."""
        stage, others = STAGES[name], {key: each for key, each in wildcards.items() if key != "run"}
        if stage is reports.join_bands:
            runs = list(self.runs.values())
            return runs[0], stage(runs)
        for run in [self.runs[wildcards["run"]]] if "run" in wildcards else self.runs.values():
            try:
                return run, stage(run, **others)
            except LookupError:
                continue
        raise LookupError(f"The config has no job {name} for {', '.join(wildcards.values())}.")

    def inputs(self, name: str, wildcards: Wildcards) -> dict[str, str | Sequence[str]]:
        """The files that must be made before a job of the named stage can start."""
        job = self._job(name, wildcards)[1]
        asked = {
            chain: each for chain, each in job.optional_inputs.items() if chain in self._chains()
        }
        return {**job.inputs, **asked}

    def recipe(self, name: str, wildcards: Wildcards) -> Recipe:
        """What a job of the named stage should now be made from."""
        if (key := json.dumps([name, dict(wildcards)], sort_keys=True)) not in self._recipes:
            stage, (run, job) = STAGES[name], self._job(name, wildcards)
            optional = {
                chain: paths
                for chain, paths in job.optional_inputs.items()
                if chain in self._chains() or all(map(self.is_up_to_date, paths))
            }
            settings = excerpt(run, *stage.settings, *job.settings)
            inputs = _flat(job.inputs) + _flat(optional)
            recipe = Recipe(
                name, dict(wildcards), stage.version, settings, plain(job.params), inputs
            )
            self._recipes[key] = recipe
        return self._recipes[key]

    def cost(self, name: str, wildcards: Wildcards) -> Cost:
        """What a job of the named stage is expected to take."""
        run = self._job(name, wildcards)[0]
        if run.folder not in self._costs:
            self._costs[run.folder] = estimate(run)
        return self._costs[run.folder].get(name, STAGES[name].cost)

    def owns(self, path: str) -> bool:
        """Whether a file is among the results of these runs, and is not a user's or the cache's."""
        return Path(path).is_relative_to(self.folder)

    def _is_same_input(self, was: str, now: str) -> bool:
        """A file in the cache is named after its settings, so it does not matter where the cache is."""
        in_cache = now.startswith(f"{self._cache}/")
        return was.endswith(now.removeprefix(self._cache)) if in_cache else was == now

    def _input_has_changed(self, made: Provenance, was: str, now: str) -> bool:
        if (origin := made.origins[was]).startswith(FROM_CONTENT):
            # A file that has gone from the cache would be made again just as it was.
            return os.path.exists(now) and content_origin(now, self.memory) != origin
        return bool(self.change(now)) or self._identities[now] != origin or made.predates(now)

    def _find_change(self, result: str) -> Change | None:
        if not (made := Provenance.read(result)):
            return Change.NO_RECORD
        made.restore_date(result)
        self._identities[result] = made.identity
        try:
            wanted = self.recipe(made.recipe.stage, made.recipe.wildcards)
        except (LookupError, InputError):
            return Change.NOT_IN_THE_RUN
        if made.recipe.version != wanted.version:
            return Change.VERSION
        inputs = list(zip_longest(made.recipe.inputs, wanted.inputs, fillvalue=""))
        same_inputs = all(self._is_same_input(*each) for each in inputs)
        if not same_inputs or replace(made.recipe, inputs=wanted.inputs) != wanted:
            return Change.SETTINGS
        changed = any(self._input_has_changed(made, *each) for each in inputs)
        return Change.INPUT if changed else None

    def change(self, result: str) -> Change | None:
        """Why a result is not what these runs would make now, or None if it is."""
        if result not in self._changes:
            self._changes[result] = self._find_change(result)
        return self._changes[result]

    def is_up_to_date(self, result: str) -> bool:
        """Whether a result exists, and is what these runs would make now."""
        return os.path.exists(result) and not self.change(result)

    def _published(self) -> Iterator[Path]:
        """Every figure and export that has a record, in any band that the run has had."""
        records = self.folder / RECORDS
        for pattern in (f"{band}{name}/**/*.json" for band in ("", "*/") for name in PUBLISHED):
            for path in records.glob(pattern):
                yield self.folder / path.relative_to(records).with_suffix("")

    def set_aside_outdated(self) -> list[Path]:
        """Move the figures and exports that are out of date into `outdated/`, and give their paths.

        Nobody then takes one for a result of the present settings. Other results stay, since they
        take long to make, and are valid again if the settings change back.
        """
        moved = []
        for result in [
            each for each in self._published() if each.exists() and self.change(str(each))
        ]:
            target = self.folder / OUTDATED / result.relative_to(self.folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(target, ignore_errors=True)
            moved.append(result.replace(target))
            if record := record_path(result):
                record.unlink()
        return moved
