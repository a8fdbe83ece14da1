"""One MPI rank of a fit, in the user's PolyChord environment: RECIPE_JSON DIGESTS OUTPUT..."""

import json
import sys

from mpi4py import MPI

import _library  # noqa: F401

from dawnsift.settings.plain import restore
from dawnsift.settings.tasks import FitTask, InferenceTask
from dawnsift.stages.records import Recipe, RunningJob

written, digests, *outputs = sys.argv[1:]
recipe, writes = Recipe(**json.loads(written)), MPI.COMM_WORLD.Get_rank() == 0
running = RunningJob(recipe, outputs if writes else [], digests)
if recipe.stage == "fit":
    from dawnsift.gpr.fit import fit_files

    fit_files(restore(FitTask, recipe.params["task"]), outputs[0], recipe.inputs, writes)
else:
    from dawnsift.inference.results import infer_files

    infer_files(restore(InferenceTask, recipe.params["task"]), outputs[0], recipe.inputs, writes)
running.succeeded()
