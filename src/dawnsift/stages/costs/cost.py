"""The cost of a rule."""

import math
from dataclasses import dataclass

START_S, START_MB = 1.0, 200.0  # Python and its libraries


@dataclass(frozen=True)
class Cost:
    """Of a typical job, in core-seconds and MB. `longest` is the slowest job's wall time."""

    jobs: int
    seconds: float
    memory_mb: float = START_MB
    disk_mb: float = 0.0
    longest: float = 0.0

    def minutes(self, attempt: int) -> int:
        """A time limit with room for a slower machine. It doubles on each retry."""
        return math.ceil((10 + 3 * (self.longest or self.seconds) / 60) * 2 ** (attempt - 1))

    def megabytes(self, attempt: int) -> int:
        """A memory limit, with room for Snakemake itself. It grows by half on each retry."""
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
