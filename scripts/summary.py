from os.path import getmtime
from typing import Any

from _job import job

from dawnsift.formats.records import read_json, write_json

paths = [*job.params.earlier, *job.input]
(fits,) = job.params.parts["gpr"]
joined: dict[str, Any] = {}
for path in paths:
    part = read_json(path, "summary")
    of_fits = "validation" in part or part.get("inference_details", {}).get("data") == "gpr"
    outdated = fits in paths and path in job.params.earlier and getmtime(path) < getmtime(fits)
    joined |= {} if of_fits and outdated else part
write_json(job.output[0], "summary", joined)
