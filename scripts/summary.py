from typing import Any

from _job import job

from dawnsift.formats.records import read_json, write_json

joined: dict[str, Any] = {}
for path in [*job.params.earlier, *job.input]:
    joined |= read_json(path, "summary")
write_json(job.output[0], "summary", joined)
