"""What `dawnsift check` says about a run before anything is queued."""

from collections.abc import Iterator

from dawnsift.errors import InputError, ProgramError
from dawnsift.ingest.visibility_files import files_of, summary
from dawnsift.planning.bands import of_each_band
from dawnsift.planning.stand_ins import stand_ins
from dawnsift.programs import NEEDS, programs_in_use
from dawnsift.settings.data import Night
from dawnsift.settings.whole import Run
from dawnsift.stages.costs import by_target
from dawnsift.stages.costs.cost import Cost
from dawnsift.stages.plan import refuse_other_kind


def _table(target: str, costs: dict[str, Cost]) -> Iterator[str]:
    rows = [
        (
            cost.jobs,
            cost.jobs * cost.seconds / 3600,
            cost.memory_mb / 1000,
            cost.jobs * cost.disk_mb / 1000,
        )
        for cost in costs.values()
    ]
    yield f"\n{f'snakemake {target}':<22}{'jobs':>6}{'core-hours':>14}{'GB a job':>10}{'GB on disk':>12}"
    for rule, row in zip(costs, rows, strict=True):
        yield "  {:<20}{:>6}{:>14,.3f}{:>10.1f}{:>12,.2f}".format(rule, *row)
    _, hours, memory, disk = zip(*rows, strict=True)
    yield f"  core-hours: {sum(hours):,.2f}; peak memory: {max(memory):,.1f} GB; disk: {sum(disk):,.2f} GB"


def _visibilities(night: Night) -> Iterator[str]:
    empty = []
    for file in files_of(night):
        line, all_flagged = summary(file)
        empty.append(all_flagged)
        yield line
    if all(empty):
        raise InputError(f"{night.name}: everything is flagged.")


def _run(run: Run) -> Iterator[str]:
    simulated = run.simulated
    if not simulated:
        yield f"\n{run.description}"
    if sentences := stand_ins(run):
        yield "\nReduced from the first paper's experiment:" if simulated else "\nCaveats:"
        yield from (f"  {sentence}" for sentence in sentences)

    yield "\nEstimates for a run from nothing, on cores of an AMD EPYC and with no GPU."
    for target, costs in by_target(run).items():
        if simulated or target in ("gpr", "export"):
            yield from _table(target, {rule: cost for rule, cost in costs.items() if cost.jobs})


def describe(run: Run) -> Iterator[str]:
    """Lines for the user. Data and programs that cannot be used raise an error once they are described."""
    for night in run.nights:
        if night.visibilities:
            yield from _visibilities(night)
    refuse_other_kind(run)
    runs = of_each_band(run)
    yield f"The config of the run {run.name} is valid."
    for each in runs:
        yield from _run(each)

    faults = []
    yield "\nPrograms:" if programs_in_use(run) else "\nThe embedded engines need no program."
    for program in programs_in_use(run):
        try:
            yield f"  {NEEDS[program.name].title} {program.version()}"
        except ProgramError as error:
            faults.append(str(error))
    if faults:
        raise ProgramError("\n\n".join(faults))
