from pathlib import Path

from _job import job
from _settings import settings

from dawnsift.gpr.checks.validation import chosen, tally
from dawnsift.gpr.checks.validation_results import Injections, Realisations, ValidationSummary
from dawnsift.gpr.summary import GprSummary

summary, validation = GprSummary.read(job.input.summary), settings.validation
entries = {}
for wanted, injections in zip(validation.models, job.input.injections, strict=True):
    if name := chosen(summary, wanted, validation.models):
        own = [path for path in job.input.batches if Path(path).parent.name == wanted]
        entries[name] = tally(
            summary.models[name],
            Injections.read(injections).injections,
            [Realisations.read(path) for path in own],
            validation,
        )
ValidationSummary(validation=entries).write(job.output[0])
