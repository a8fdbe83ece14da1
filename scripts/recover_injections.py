from _job import job
from _settings import settings

from dawnsift.formats.records import write_json
from dawnsift.gpr.checks.validation import Subject
from dawnsift.settings.tasks import ValidationTask

task = ValidationTask(
    job.params.models, settings.cube, settings.spectrum, settings.validation, job.params.seed
)
subject = Subject.of(job.wildcards.model, task, job.params.run, job.input.decoder)
made = subject.injections(bool(job.input.subtracted)) if subject else []
write_json(job.output[0], "summary", {"injections": made})
