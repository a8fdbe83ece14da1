from _job import inputs, job, params

from dawnsift.inference.results import infer_files
from dawnsift.settings.plain import restore
from dawnsift.settings.tasks import InferenceTask

infer_files(restore(InferenceTask, params.task), job.output.record, inputs)
