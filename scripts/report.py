from pathlib import Path

from _job import job
from _settings import settings

from dawnsift.formats.atomic import atomic
from dawnsift.formats.records import read_json
from dawnsift.programs import programs_in_use
from dawnsift.report.page import render_report
from dawnsift.report.provenance import stage_costs, versions

run = Path(job.output[0]).parent
provenance = {
    "config": job.params.settings,
    "versions": versions(job.params.packages, programs_in_use(settings)),
    "digests": read_json(job.input.digests, "summary")["sha256"],
    "costs": stage_costs(run / "benchmarks"),
}
pictures = [
    Path(path) for path in [*job.input.figures, *job.params.earlier] if path.endswith(".png")
]
page = render_report(read_json(job.input.summary, "summary"), pictures, provenance)
with atomic(job.output[0]) as partial:
    partial.write_text(page, encoding="utf-8")
