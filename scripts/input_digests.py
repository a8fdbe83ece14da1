from _job import inputs, job

from dawnsift.formats.records import write_json
from dawnsift.stages.digests import content_digest

digests = {path: content_digest(path, job.config["digests"]) for path in inputs}
write_json(job.output[0], "summary", {"sha256": digests})
