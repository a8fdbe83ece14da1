from pathlib import Path

from _job import inputs, job
from _settings import settings

from dawnsift.formats.atomic import atomic
from dawnsift.formats.records import read_json
from dawnsift.programs import programs_in_use
from dawnsift.report.page import RunSummary, render_report
from dawnsift.report.provenance import HowItWasMade, stage_costs, versions

making = HowItWasMade(
    settings,
    versions(job.params.packages, programs_in_use(settings)),
    read_json(job.input.digests, "summary")["sha256"],
    stage_costs(Path(job.output[0]).with_name("benchmarks")),
)
pictures = [Path(path) for path in inputs if path.endswith(".png")]
page = render_report(RunSummary.read(job.input.summary), pictures, making)
with atomic(job.output[0]) as partial:
    partial.write_text(page, encoding="utf-8")
