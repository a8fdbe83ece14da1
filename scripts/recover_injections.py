from _job import job, params
from _settings import settings

from dawnsift.gpr.checks.validation import ValidatedModel
from dawnsift.gpr.checks.validation_results import Injections
from dawnsift.settings.tasks import ValidationTask

task = ValidationTask(
    params.models, settings.cube, settings.spectrum, settings.validation, params.seed
)
subject = ValidatedModel.of(job.wildcards.model, task, params.folder, job.input.decoder)
made = subject.injections(bool(job.input.subtracted)) if subject else []
Injections(injections=made).write(job.output[0])
