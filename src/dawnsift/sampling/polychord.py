"""Nested sampling with PolyChord, over however many MPI ranks the job was started with."""

import contextlib
import traceback
from pathlib import Path

import numpy as np
import pypolychord
from mpi4py import MPI
from pypolychord.output import PolyChordOutput

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.sampling.target import LogLikelihood

LOG_ZERO = -1e30
CALLS_A_DIMENSION = 25  # for each dead point, roughly: five slices of about five calls


def polychord_sample(
    log_likelihood: LogLikelihood,
    size: int,
    seed: int,
    live_points: int,
    folder: Path,
    most_calls: int,
) -> Result:
    """Sample a posterior on the unit cube of `size` dimensions with PolyChord.

    PolyChord keeps its files in `folder`, and resumes from them.
    """

    def one(point: Array) -> float:
        try:
            return max(float(log_likelihood(point[None])[0]), LOG_ZERO)
        except BaseException:  # left to itself, this rank would end and the others wait for ever
            traceback.print_exc()
            MPI.COMM_WORLD.Abort(1)
            raise

    most_dead = most_calls // (CALLS_A_DIMENSION * size) + 1  # PolyChord can only bound these
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(folder):  # Fortran cuts long paths short
        settings = pypolychord.settings.PolyChordSettings(
            size,
            0,
            nlive=live_points,
            seed=seed,
            max_ndead=most_dead,
            logzero=LOG_ZERO,
            base_dir=".",
            file_root="run",
            equals=False,
            cluster_posteriors=False,
            write_live=False,
            write_dead=False,
            write_prior=False,
        )
        MPI.COMM_WORLD.Barrier()
        pypolychord.run_polychord(one, size, 0, settings)
        MPI.COMM_WORLD.Barrier()
        output, chain = PolyChordOutput(".", "run"), np.loadtxt("run.txt", ndmin=2)
    MPI.COMM_WORLD.Barrier()  # every rank has read the files, so one may now remove them
    weights, log_like = chain[:, 0] / chain[:, 0].sum(), -chain[:, 1] / 2
    found = output.logZ, output.logZerr, chain[:, 2:], weights, log_like
    stopped = output.ndead - live_points >= most_dead
    return Result(*found, "polychord", stopped_after=output.nlike if stopped else None)
