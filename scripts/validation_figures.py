from _figures import publish_all
from _job import job

from dawnsift.gpr.checks.validation_results import ValidationSummary
from dawnsift.gpr.summary import GprSummary
from dawnsift.report import checks

validation = ValidationSummary.read(job.input.validation).validation
summary = GprSummary.read(job.input.summary)
publish_all(
    {
        "validation-injections": lambda: checks.all_injections(validation),
        "validation-coverage": lambda: checks.coverage(validation),
        "validation-null-distribution": lambda: checks.null_distribution(validation, summary),
    }
)
