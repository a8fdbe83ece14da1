"""How a stage is declared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from dawnsift.stages.costs.cost import Cost

DEFAULT_COST = Cost(jobs=1, seconds=1000, memory_mb=2000)  # it asks for an hour, and 3.7 GB


@dataclass(frozen=True)
class Job:
    """What one job of a stage reads, besides the settings that the whole stage declares.

    Attributes
    ----------
    inputs : mapping
        Its files, or lists of them, by the names that its script uses.
    params : mapping
        Any other values that its result depends on, such as its seed.
    settings : sequence of str
        Any settings that only some of the stage's jobs read.
    optional_inputs : mapping
        Lists of files, by the chain that makes them. The job reads those of the chains that the
        command asks for, and any others that are up to date already.
    """

    inputs: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    params: Mapping[str, object] = field(default_factory=dict)
    settings: Sequence[str] = ()
    optional_inputs: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Stage:
    """One step of the workflow. The decorator `stage` makes these, and explains the fields."""

    job: Callable[..., Job]
    settings: Sequence[str]
    version: int
    cost: Cost

    def __call__(self, *arguments: object, **wildcards: str) -> Job:
        return self.job(*arguments, **wildcards)


STAGES: dict[str, Stage] = {}


def stage(
    *settings: str, version: int = 1, cost: Cost = DEFAULT_COST
) -> Callable[[Callable[..., Job]], Stage]:
    """Declare a stage, by a function that has the name of its rule.

    The function takes the `Run` and the rule's other wildcards, and gives the `Job`. It raises a
    `LookupError` if the run has no such job.

    Parameters
    ----------
    *settings : str
        The settings that its script reads, as dotted names. It can read no other.
    version : int
        Raise this when a change to the code changes the stage's results, so that they are made
        again. A digest of the code would let a new comment discard weeks of simulation.
    cost : Cost
        What its jobs ask of a scheduler, unless `stages.costs` has a formula for them.

    Examples
    --------
    >>> @stage("cube", "spectrum")
    ... def power_spectra(run: Run, cube: str) -> Job:
    ...     return Job({"cube": f"{run.folder}/cubes/{cube}.h5"})
    """

    def declare(job: Callable[..., Job]) -> Stage:
        STAGES[job.__name__] = Stage(job, settings, version, cost)
        return STAGES[job.__name__]

    return declare
