# The checked config, and what joins each rule to its declaration in src/dawnsift/stages/.

import functools
import os
import re
import runpy
import sys
import time
from dataclasses import asdict
from pathlib import Path

runpy.run_path(os.path.join(workflow.basedir, "scripts", "_library.py"))

from dawnsift.errors import InputError, ProgramError
from dawnsift.planning.runs import plan_runs
from dawnsift.settings.plain import excerpt
from dawnsift.settings.reading import load_settings, read_config
from dawnsift.stages import figures as figure_stages
from dawnsift.stages.gpr import export_files
from dawnsift.stages.inference import simulations_name
from dawnsift.stages.plan import Plan, refuse_other_kind
from dawnsift.stages.reports import chains_asked_for
from dawnsift.stages.simulation import DOWNLOADS, SKY_FILES, extended_model

try:
    for path in workflow.configfiles:
        read_config(path)  # refuses a key that is set twice, which Snakemake passes over
    RUNS = plan_runs(load_settings(config))  # one for each band
    SETTINGS = RUNS[0]  # for what is the same in every band
    refuse_other_kind(SETTINGS)
except (InputError, ProgramError) as error:
    sys.exit(f"The config cannot be used:\n{error}")

PLAN = Plan(RUNS, lambda: chains_asked_for(workflow.dag_settings.targets, SETTINGS))
CACHE = os.path.expanduser(SETTINGS.cache)
os.environ.setdefault("NUMBA_CACHE_DIR", os.path.abspath(f"{CACHE}/numba"))
# These change no result, so they reach the jobs through the config, and not through their recipes.
config.update(excerpt(SETTINGS, "programs", "downloads"), digests=PLAN.memory)


wildcard_constraints:
    run="|".join(map(re.escape, PLAN.runs)),
    dataset=r"data|null|injected_\d+",
    part=r"snapshot|\d+-\d+",
    block=r"\d+-\d+",
    model="[^/]+",
    variant="all_modes|mu_cut|denoised|external",
    night=r"(?:nights/\d+/)?",
    number=r"\d+",
    job=r"\d+",


@functools.cache
def new_file(reason):
    """A file that is newer than every result, so that Snakemake reruns any job which reads it."""
    path = Path(".snakemake", "out-of-date", reason)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{time.time_ns()}\n")  # Snakemake passes over a file whose content it knows
    return str(path)


def out_of_date(outputs):
    """A `new_file` if a job's results exist, but their records say that they are out of date."""
    if not workflow.is_main_process:  # which has decided already
        return []
    changes = [PLAN.change(path) for path in outputs if PLAN.owns(path) and os.path.exists(path)]
    return [new_file(change) for change in changes if change][:1]


def flagged(paths, output):
    """Dates count only within the results. Elsewhere, digests say whether a file has changed."""
    if not isinstance(paths, str):
        return [flagged(path, output) for path in paths]
    return paths if PLAN.owns(paths) and PLAN.owns(output) else ancient(paths)


def inputs(name):
    """The input function of a stage's rule."""

    def of_job(wildcards):
        try:
            declared = PLAN.inputs(name, dict(wildcards))
        except (InputError, LookupError) as error:
            sys.exit(str(error))
        outputs = [str(each).format(**wildcards) for each in getattr(rules, name).output]
        files = {key: flagged(paths, outputs[0]) for key, paths in declared.items()}
        return files | {"out_of_date": out_of_date(outputs)}

    return unpack(of_job)


def recipe(name):
    """The params function of a stage's rule. scripts/_job.py unpacks what it gives."""
    return lambda wildcards: asdict(PLAN.recipe(name, dict(wildcards)))


def set_aside_outdated():
    if moved := Plan(RUNS).set_aside_outdated():
        print(f"{len(moved)} figures or exports are out of date: see {PLAN.folder}/outdated/.")


onsuccess:
    set_aside_outdated()


onerror:
    set_aside_outdated()


def in_every_band(files_of):
    """The files that a function gives for each band's run."""
    return [path for run in RUNS for path in files_of(run)]


def reports():
    """The summary and the report of each band, and those that join several bands."""
    folders = dict.fromkeys([*(run.folder for run in RUNS), str(PLAN.folder)])
    return [f"{folder}/{name}" for folder in folders for name in ("summary.json", "report.html")]


def figure_outputs(group):
    """The outputs of a rule that draws. `snakemake --report` shows each figure's PNG."""
    paper = "Breitman et al." if group in figure_stages.SECOND_PAPER else "Liu et al."
    files = []
    for name, caption in figure_stages.captions(SETTINGS, group).items():
        picture, *others = (
            f"results/{{run}}/figures/{name}.{each}" for each in figure_stages.SUFFIXES
        )
        files += [report(picture, str(caption), paper, labels={"figure": name}), *others]
    return files


def measurement_set(pattern):
    """An output of visibilities, which is deleted once it is used unless the config keeps it."""
    return directory(pattern) if SETTINGS.jobs.keep_visibilities else temp(directory(pattern))
