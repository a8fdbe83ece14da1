from _figures import publish_all
from _job import job

from dawnsift.formats.records import read_json
from dawnsift.report import checks

validation = read_json(job.input.validation, "summary")["validation"]
models = read_json(job.input.summary, "summary")["models"]
publish_all(
    {
        "validation-injections": lambda: checks.all_injections(validation),
        "validation-coverage": lambda: checks.coverage(validation),
        "validation-null-distribution": lambda: checks.null_distribution(validation, models),
    }
)
