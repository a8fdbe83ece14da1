from _job import inputs, job, params
from _settings import settings

from dawnsift.formats.atomic import atomic
from dawnsift.formats.records import read_json, write_json
from dawnsift.report.page import RunSummary, render_bands

paths = dict(zip(params.redshifts, inputs, strict=True))
bands = {
    label: read_json(path, "summary") | {"redshift": params.redshifts[label]}
    for label, path in paths.items()
}
write_json(job.output.summary, "summary", {"name": settings.name, "bands": bands})
page = render_bands(settings.name, {label: RunSummary.read(path) for label, path in paths.items()})
with atomic(job.output.page) as partial:
    partial.write_text(page, encoding="utf-8")
