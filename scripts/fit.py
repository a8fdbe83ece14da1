from _job import inputs, job, params

from dawnsift.gpr.fit import fit_files
from dawnsift.settings.plain import restore
from dawnsift.settings.tasks import FitTask

fit_files(restore(FitTask, params.task), job.output.record, inputs)
