from _job import job

from dawnsift.gpr.fit import fit_files

fit_files(job.params.task, job.output.record, list(job.input))
