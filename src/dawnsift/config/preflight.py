"""What `dawnsift check` says about a run before anything is queued."""

from collections.abc import Iterator

from dawnsift.config.costs import estimate
from dawnsift.config.stand_ins import stand_ins
from dawnsift.errors import ProgramError
from dawnsift.programs import NEEDS, programs_in_use
from dawnsift.units import Settings


def describe(config: Settings) -> Iterator[str]:
    """Lines for the user. Programs that cannot be used raise an error once the rest is said."""
    yield f"The config of the run {config['name']} is valid."
    if sentences := stand_ins(config):
        yield "\nStand-ins for the first paper's experiment:"
        yield from (f"  {sentence}" for sentence in sentences)

    costs = {rule: cost for rule, cost in estimate(config).items() if cost.jobs}
    yield f"\n{'rule':<20}{'jobs':>6}{'core-hours':>14}{'GB a job':>10}{'GB on disk':>12}"
    for rule, cost in costs.items():
        hours, disk = cost.jobs * cost.seconds / 3600, cost.jobs * cost.disk_mb / 1000
        yield f"{rule:<20}{cost.jobs:>6}{hours:>14,.3f}{cost.memory_mb / 1000:>10.1f}{disk:>12,.2f}"
    yield "\nEstimates for a run from nothing, on one core of an AMD EPYC and with no GPU:"
    yield f"  core-hours: {sum(cost.jobs * cost.seconds for cost in costs.values()) / 3600:,.2f}"
    yield f"  peak memory: {max(cost.memory_mb for cost in costs.values()) / 1000:,.1f} GB"
    yield f"  disk: {sum(cost.jobs * cost.disk_mb for cost in costs.values()) / 1000:,.2f} GB"

    faults = []
    yield "\nPrograms:" if programs_in_use(config) else "\nThe embedded engines need no program."
    for program in programs_in_use(config):
        try:
            yield f"  {NEEDS[program.name].title} {program.version()}"
        except ProgramError as error:
            faults.append(str(error))
    if faults:
        raise ProgramError("\n\n".join(faults))
