"""One MPI rank of a job, in the user's PolyChord environment: fit|infer TASK_JSON RECORD INPUT..."""

import json
import sys

from mpi4py import MPI

import _library  # noqa: F401

kind, task, record, *inputs = sys.argv[1:]
if kind == "fit":
    from dawnsift.gpr.fit import fit_files as run
else:
    from dawnsift.inference.results import infer_files as run

run(json.loads(task), record, inputs, writes=MPI.COMM_WORLD.Get_rank() == 0)
