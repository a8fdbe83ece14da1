from _job import job

from dawnsift.formats.atomic import atomic
from dawnsift.formats.records import read_json, write_json
from dawnsift.report.page import render_bands

bands = {
    label: read_json(path, "summary") | {"redshift": redshift}
    for (label, redshift), path in zip(job.params.redshifts.items(), job.input, strict=True)
}
joined = {"name": job.params.name, "bands": bands}
write_json(job.output.summary, "summary", joined)
with atomic(job.output.page) as partial:
    partial.write_text(render_bands(joined), encoding="utf-8")
