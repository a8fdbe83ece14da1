from _job import inputs, job

from dawnsift.formats.records import read_json, write_json

parts = [read_json(path, "summary") for path in inputs]
write_json(job.output[0], "summary", {key: each for part in parts for key, each in part.items()})
