"""What the report says of how a run was made."""

import csv
import platform
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

from dawnsift import __version__
from dawnsift.programs import NEEDS, Program
from dawnsift.settings.whole import Settings

PACKAGES = (
    *("snakemake", "numpy", "scipy", "astropy", "numba", "nautilus-sampler", "matplotlib"),
    *("21cmFAST", "21cmSense", "tools21cm", "torch"),
    *("ducc0", "finufft", "radler", "bdsf", "python-casacore", "pyuvdata"),
)


def versions(folders: list[str], programs: Iterable[Program]) -> dict[str, str]:
    """The versions of dawnsift, Python, the outside `programs` and the main packages, by name.

    The packages are those of `PACKAGES` that are installed in the `folders`.
    """
    found = {name: next(iter(distributions(name=name, path=folders)), None) for name in PACKAGES}
    return {
        "dawnsift": __version__,
        "Python": platform.python_version(),
        **{name: package.version for name, package in found.items() if package},
        **{NEEDS[program.name].title: program.version() for program in programs},
    }


@dataclass(frozen=True)
class MeasuredCost:
    """What the jobs of one rule took, in all. `memory_mb` is the most that any of them took."""

    rule: str
    jobs: int
    wall_s: float
    cpu_s: float
    memory_mb: float | None


def stage_costs(benchmarks: Path) -> list[MeasuredCost]:
    """Each rule's cost, from the folder of Snakemake's benchmarks, the longest first."""
    rules: dict[str, list[dict[str, str]]] = defaultdict(list)
    for path in benchmarks.rglob("*.tsv"):
        rule = path.relative_to(benchmarks).parts[0].removesuffix(".tsv")
        rules[rule] += csv.DictReader(path.read_text().splitlines(), delimiter="\t")

    def cost(rule: str) -> MeasuredCost:
        # A very short job ends before it is sampled.
        wall_s, cpu_s, memory_mb = (
            [float(job[key]) for job in rules[rule] if job[key] not in ("NA", "-")]
            for key in ("s", "cpu_time", "max_rss")
        )
        peak_mb = max(memory_mb, default=None)
        return MeasuredCost(rule, len(rules[rule]), sum(wall_s), sum(cpu_s), peak_mb)

    return sorted(map(cost, rules), key=lambda each: -each.wall_s)


@dataclass(frozen=True)
class HowItWasMade:
    """What the end of the report says of a run."""

    settings: Settings
    versions: dict[str, str]  # of each package and program
    digests: dict[str, str]  # the SHA-256 of each input
    costs: list[MeasuredCost]
