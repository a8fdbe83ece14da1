from _job import job

from dawnsift.formats.records import write_json
from dawnsift.report.provenance import path_digest

write_json(job.output[0], "summary", {"sha256": {path: path_digest(path) for path in job.input}})
