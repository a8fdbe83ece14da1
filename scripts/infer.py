from _job import job

from dawnsift.inference.results import infer_files

infer_files(job.params.task, job.output.record, list(job.input))
