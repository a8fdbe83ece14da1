from _job import job

from dawnsift.formats.records import write_json
from dawnsift.gpr.checks.validation import Subject

subject = Subject.of(job.wildcards.model, job.params.task, job.params.run, job.input.decoder)
made = subject.injections(bool(job.input.subtracted)) if subject else []
write_json(job.output[0], "summary", {"injections": made})
