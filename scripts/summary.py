from os.path import getmtime
from typing import Any

from _job import job

from dawnsift.formats.records import read_json, write_json

paths = [*job.params.earlier, *job.input]
(fits,), (validation,) = job.params.parts["gpr"], job.params.parts["validation"]
if fits in paths and validation in job.params.earlier and getmtime(validation) < getmtime(fits):
    paths.remove(validation)  # it tested other fits than these
joined: dict[str, Any] = {}
for path in paths:
    joined |= read_json(path, "summary")
write_json(job.output[0], "summary", joined)
