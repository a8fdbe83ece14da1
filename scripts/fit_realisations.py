from _job import job

from dawnsift.formats.records import write_arrays
from dawnsift.gpr.checks.validation import Subject

subject = Subject.of(job.wildcards.model, job.params.task, job.params.run, job.input.decoder)
made = subject.realisations(range(*job.params.numbers)) if subject else {}
write_arrays(job.output[0], "spectra", made)
