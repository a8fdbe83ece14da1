from _job import job

from dawnsift.inference.results import infer_files
from dawnsift.settings.plain import restore
from dawnsift.settings.tasks import InferenceTask

infer_files(restore(InferenceTask, job.params.task), job.output.record, list(job.input))
