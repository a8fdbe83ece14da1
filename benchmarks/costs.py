"""Set `dawnsift check`'s estimates beside a finished run's: costs.py [CONFIG ...], in its folder."""

import csv
import sys
from pathlib import Path

from dawnsift.planning.runs import plan_runs
from dawnsift.settings.reading import load_settings, read_config
from dawnsift.stages.costs import estimate

config = plan_runs(load_settings(*map(read_config, sys.argv[1:])))[0]
run, cache = Path(config.folder), Path(config.cache)
CACHED = {
    "vae_grid": "vae/*/logs/*.tsv",
    "train_vae": "vae/*/*.tsv",
    "ensemble": "ensembles/*/logs/*.tsv",
}

print(f"{'rule':<18}{'seconds':>9}{'estimate':>10}{'peak MB':>9}{'estimate':>10}")
totals = []
for rule, cost in estimate(config).items():
    files = [*run.glob(f"benchmarks/{rule}.tsv"), *run.glob(f"benchmarks/{rule}/**/*.tsv")]
    files += cache.glob(CACHED[rule]) if rule in CACHED else []
    jobs = [next(csv.DictReader(file.read_text().splitlines(), delimiter="\t")) for file in files]
    if jobs and cost.jobs:
        seconds = sum(float(job["s"]) for job in jobs)
        memory = max(float(job["max_rss"].replace("NA", "0")) for job in jobs)
        totals.append((seconds, cost.jobs * cost.seconds, memory, cost.memory_mb))
        print("{:<18}{:>9.0f}{:>10.0f}{:>9.0f}{:>10.0f}".format(rule, *totals[-1]))
joined = [
    join(column)
    for join, column in zip((sum, sum, max, max), zip(*totals, strict=True), strict=True)
]
print("{:<18}{:>9.0f}{:>10.0f}{:>9.0f}{:>10.0f}".format("all", *joined))
