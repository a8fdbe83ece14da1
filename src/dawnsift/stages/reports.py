"""The stages that gather the results of every chain: the summary and the report."""

from collections.abc import Collection, Sequence

from dawnsift.planning.nights import user_files
from dawnsift.settings.whole import AFFECT_RESULTS, Run
from dawnsift.stages.common import cube_file
from dawnsift.stages.declare import Job, stage
from dawnsift.stages.figures import drawing_code, figure_files, gpr_groups
from dawnsift.stages.gpr import decoder_files, summary_file


def chains_asked_for(targets: Collection[str], run: Run) -> list[str]:
    """The chains that a command makes, given its targets. With none, it makes `all`."""
    named = set(targets) or {"all"}
    everything = bool(named & {"all", "figures"}) and run.simulated
    asked = {
        "gpr": bool(named - {"denoiser", "inference", "inference_coverage"}),
        "validation": "validate" in named,
        "denoiser": everything or "denoiser" in named,
        "inference": everything or bool(named & {"inference", "inference_coverage"}),
        "coverage": "inference_coverage" in named,
    }
    return [chain for chain, is_asked in asked.items() if is_asked]


@stage()
def summary(run: Run) -> Job:
    """Join the numbers of every chain that is up to date."""
    parts = {
        "gpr": [summary_file(run)],
        "validation": [f"{run.folder}/validation/summary.json"],
        "inference": [f"{run.folder}/inference/summary.json"],
        "coverage": [f"{run.folder}/inference/coverage.json"],
    }
    return Job(optional_inputs=parts)


@stage()
def input_digests(run: Run) -> Job:
    """List the SHA-256 of the GPR chain's inputs."""
    decoder = decoder_files(run, run.gpr.fitted.values())
    return Job({"files": [*user_files(run), cube_file(run, "data"), *decoder]})


@stage(*AFFECT_RESULTS)
def report(run: Run) -> Job:
    """Make the page, with the figures of every chain that is up to date."""
    inputs: dict[str, str | list[str]] = {
        "summary": f"{run.folder}/summary.json",
        "figures": figure_files(run, *gpr_groups(run)),
        "digests": f"{run.folder}/inputs.json",
    }
    others = {chain: figure_files(run, chain) for chain in ("validation", "denoiser", "inference")}
    return Job(inputs, {"code": drawing_code()}, optional_inputs=others)


@stage("name")
def join_bands(runs: Sequence[Run]) -> Job:
    """Join the summaries of several bands. It is the one stage that is given all of their runs."""
    redshifts = {run.label: round(run.redshift, 2) for run in runs}
    summaries = [f"{run.folder}/summary.json" for run in runs]
    return Job({"summaries": summaries}, {"redshifts": redshifts, "code": drawing_code()})
