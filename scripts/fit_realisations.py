import numpy as np

from _job import job, params
from _settings import settings

from dawnsift.gpr.checks.validation import ValidatedModel
from dawnsift.gpr.checks.validation_results import Realisations
from dawnsift.settings.tasks import ValidationTask

task = ValidationTask(
    params.models, settings.cube, settings.spectrum, settings.validation, params.seed
)
subject = ValidatedModel.of(job.wildcards.model, task, params.folder, job.input.decoder)
made = (
    subject.realisations(range(*params.numbers))
    if subject
    else Realisations(with_signal=None, null_delta_log_z_21=np.empty(0))
)
made.write(job.output[0])
