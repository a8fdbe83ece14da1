"""One MPI rank of a fit, in the user's PolyChord environment: TASK_JSON RECORD CUBE [DECODER]."""

import json
import sys

from mpi4py import MPI

import _library  # noqa: F401

from dawnsift.gpr.fit import fit_files

task, record, *inputs = sys.argv[1:]
fit_files(json.loads(task), record, inputs, writes=MPI.COMM_WORLD.Get_rank() == 0)
