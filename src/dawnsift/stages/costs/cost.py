"""The cost of a rule."""

import math
from dataclasses import dataclass

START_S, START_MB = 1.0, 200.0  # Python and its libraries


@dataclass(frozen=True)
class Cost:
    """The estimated resources that the jobs of one rule need.

    Attributes
    ----------
    jobs : int
        How many jobs the rule has.
    seconds : float
        The processor time of a typical job, in core-seconds.
    memory_mb : float
        The peak memory of a job.
    disk_mb : float
        What a typical job writes.
    longest : float
        The slowest job's wall time in seconds. If it is zero, `seconds` is used instead.
    """

    jobs: int
    seconds: float
    memory_mb: float = START_MB
    disk_mb: float = 0.0
    longest: float = 0.0

    def minutes(self, attempt: int) -> int:
        """A job's time limit, with room for a slower machine.

        `attempt` counts from 1, and the limit doubles on each retry.
        """
        return math.ceil((10 + 3 * (self.longest or self.seconds) / 60) * 2 ** (attempt - 1))

    def megabytes(self, attempt: int) -> int:
        """A job's memory limit, with room for Snakemake itself.

        `attempt` counts from 1, and the limit grows by half on each retry.
        """
        return math.ceil((700 + 1.5 * self.memory_mb) * 1.5 ** (attempt - 1))


def together(jobs: list[tuple[int, Cost]]) -> Cost:
    """One rule's cost, from the count and cost of each kind of its jobs."""
    count = sum(number for number, _ in jobs)
    return Cost(
        count,
        sum(number * cost.seconds for number, cost in jobs) / count,
        max(cost.memory_mb for _, cost in jobs),
        sum(number * cost.disk_mb for number, cost in jobs) / count,
        max(cost.longest or cost.seconds for _, cost in jobs),
    )
