"""One MPI rank of a job, in the user's PolyChord environment: fit|infer TASK_JSON RECORD INPUT..."""

import json
import sys

from mpi4py import MPI

import _library  # noqa: F401

from dawnsift.settings.plain import restore

kind, task, record, *inputs = sys.argv[1:]
writes = MPI.COMM_WORLD.Get_rank() == 0
if kind == "fit":
    from dawnsift.gpr.fit import fit_files
    from dawnsift.settings.tasks import FitTask

    fit_files(restore(FitTask, json.loads(task)), record, inputs, writes)
else:
    from dawnsift.inference.results import infer_files
    from dawnsift.settings.tasks import InferenceTask

    infer_files(restore(InferenceTask, json.loads(task)), record, inputs, writes)
