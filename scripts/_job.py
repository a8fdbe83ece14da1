"""What every job starts with: the library on its path, its output in its log, and its recipe.

A script imports this before anything of dawnsift's. Snakemake puts the object `snakemake` in the
script's globals.
"""

import atexit
import logging
import os
import sys
from pathlib import Path
from types import SimpleNamespace, TracebackType
from typing import Any

import _library  # noqa: F401

import __main__
from dawnsift.stages.records import Recipe, RunningJob, overtaken

job: Any = __main__.snakemake
recipe = Recipe(**job.params.recipe)
# A chain that the command did not ask for may have been up to date only when the command began.
_stale = overtaken(set(recipe.inputs) - set(job.input))
inputs = [each for each in recipe.inputs if each not in _stale]  # in the order of their declaration
params = SimpleNamespace(**recipe.params)


def _forget_the_host() -> None:
    """Snakemake adds its own packages to a job's path, where they mask gaps or fail to load."""
    host = Path(sys.modules["snakemake"].__path__[0]).parent
    if Path(sys.prefix).with_suffix(".yaml").exists():  # it keeps that beside a rule's environment
        sys.path[:] = [entry for entry in sys.path if not Path(entry).is_relative_to(host)]


def _start_log() -> None:
    """Send all output to the log, even that of C libraries. Progress goes to the terminal too."""
    terminal = logging.StreamHandler(os.fdopen(os.dup(2), "w"))
    label = " ".join([job.rule, *job.wildcards])
    terminal.setFormatter(
        logging.Formatter("[{job}] {message}", style="{", defaults={"job": label})
    )
    with open(job.log[0], "w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("dawnsift").setLevel(logging.INFO)
    logging.getLogger("dawnsift.progress").addHandler(terminal)


def _explain(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Python calls this if the script fails."""
    atexit.unregister(_running.succeeded)
    sys.__excepthook__(kind, error, trace)
    if issubclass(kind, ModuleNotFoundError):
        print(
            "This rule needs the whole environment, or --sdm conda: see docs/install.md. With pip "
            "alone, fit models that need no VAE: gpr: {fit: [analytic]}.",
            file=sys.stderr,
        )


_forget_the_host()
_start_log()
_running = RunningJob(recipe, job.output, job.config["digests"])
atexit.register(_running.succeeded)
sys.excepthook = _explain
