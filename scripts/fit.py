from _job import job

from dawnsift.gpr.fit import fit_files
from dawnsift.settings.plain import restore
from dawnsift.settings.tasks import FitTask

fit_files(restore(FitTask, job.params.task), job.output.record, list(job.input))
