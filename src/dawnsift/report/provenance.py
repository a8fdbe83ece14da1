"""What the report says of how a run was made."""

import csv
import hashlib
import os
import platform
from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

from dawnsift import __version__
from dawnsift.core.seeds import file_digest
from dawnsift.formats.records import Record
from dawnsift.programs import NEEDS, Program

PACKAGES = (
    *("snakemake", "numpy", "scipy", "astropy", "numba", "nautilus-sampler", "matplotlib"),
    *("21cmFAST", "21cmSense", "tools21cm", "torch"),
    *("ducc0", "finufft", "radler", "bdsf", "python-casacore", "pyuvdata"),
)


def path_digest(path: str | Path) -> str:
    """A file's SHA-256. A folder's is that of what `sha256sum` prints for its files, in order.

    casacore rewrites a table's lock file when anyone reads it, so those are left out.
    """
    if Path(path).is_file():
        return file_digest(path)
    files = sorted(str(each.relative_to(path)) for each in Path(path).rglob("*") if each.is_file())
    listing = "".join(
        f"{file_digest(Path(path, name))}  {name}\n"
        for name in files
        if not name.endswith("table.lock")
    )
    return hashlib.sha256(os.fsencode(listing)).hexdigest()


def versions(folders: list[str], programs: Iterable[Program]) -> dict[str, str]:
    """Of those `PACKAGES` that the folders hold, and of the outside programs."""
    found = {name: next(iter(distributions(name=name, path=folders)), None) for name in PACKAGES}
    return {
        "dawnsift": __version__,
        "Python": platform.python_version(),
        **{name: package.version for name, package in found.items() if package},
        **{NEEDS[program.name].title: program.version() for program in programs},
    }


def stage_costs(benchmarks: Path) -> list[Record]:
    """Each rule's jobs, times and peak memory from Snakemake's benchmarks, the longest first."""
    rules: dict[str, list[Record]] = defaultdict(list)
    for path in benchmarks.rglob("*.tsv"):
        rule = path.relative_to(benchmarks).parts[0].removesuffix(".tsv")
        rules[rule] += csv.DictReader(path.read_text().splitlines(), delimiter="\t")

    def measured(jobs: list[Record], key: str) -> list[float]:
        """A very short job ends before it is sampled."""
        return [float(job[key]) for job in jobs if job[key] not in ("NA", "-")]

    costs: list[Record] = [
        {
            "rule": rule,
            "jobs": len(jobs),
            "wall_s": sum(measured(jobs, "s")),
            "cpu_s": sum(measured(jobs, "cpu_time")),
            "memory_mb": max(measured(jobs, "max_rss"), default=None),
        }
        for rule, jobs in rules.items()
    ]
    return sorted(costs, key=lambda cost: -cost["wall_s"])
