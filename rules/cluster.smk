# What jobs ask of a scheduler, and the outside programs that they start.

import json
import shlex

from dawnsift.programs import Program, programs_in_use

OSKAR_GPU = SETTINGS.engines.visibilities == "oskar" and SETTINGS.programs.oskar.gpu
TORCH_ENV = f"../envs/torch{'-cuda' if SETTINGS.cluster.train_on_gpu else ''}.yaml"

POLYCHORD = Program("polychord", SETTINGS.programs.polychord)
POLYCHORD_RANKS = POLYCHORD.command(
    [
        *(["srun"] if "SLURM_JOB_ID" in os.environ else shlex.split(POLYCHORD.settings.launcher)),
        *("-n", POLYCHORD.settings.ranks, POLYCHORD.python),
        *("-m", "mpi4py"),  # makes an error on any rank end them all
        os.path.join(workflow.basedir, "scripts", "mpi_rank.py"),
    ]
)


onstart:
    for program in programs_in_use(SETTINGS):
        try:
            program.version()
        except ProgramError as error:
            sys.exit(str(error))


def threads_for(stage):
    return 1 if getattr(SETTINGS.engines, stage) == "embedded" else SETTINGS.jobs.threads


def resources(rule, gpu=False, ranks=None):
    """Memory and time from the config's sizes, raised on each retry, and where the job runs."""
    cluster = SETTINGS.cluster

    def minutes(wildcards, attempt):
        return PLAN.cost(rule, dict(wildcards)).minutes(attempt)

    def megabytes(wildcards, attempt):
        return PLAN.cost(rule, dict(wildcards)).megabytes(attempt)

    wanted = {
        "runtime": minutes,
        # srun refuses a job that has both kinds of memory.
        "mem_mb_per_cpu" if ranks else "mem_mb": megabytes,
        "slurm_account": cluster.account,
        "slurm_partition": (gpu and cluster.gpu_partition) or cluster.partition,
        "gpu": 1 if gpu else None,
        "mpi": "srun" if ranks else None,
        "tasks": ranks,
    }
    return {name: value for name, value in wanted.items() if value is not None}
