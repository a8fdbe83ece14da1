from _job import job
from _settings import settings

from dawnsift.core.seeds import child_seed
from dawnsift.formats.records import write_json
from dawnsift.inference.problem import Problem
from dawnsift.inference.results import coverage, pooled_coverage
from dawnsift.settings.plain import restore
from dawnsift.settings.tasks import ProblemSettings

shared, files = restore(ProblemSettings, job.params.problem), (job.input.data, job.input.scatter)
pooled = {}
for variant in job.params.variants:
    runs = []
    for number in range(settings.inference.coverage.initial_conditions):
        problem = Problem.from_files(shared, variant, job.input[f"design_{number}"], *files)
        runs.append(
            coverage(
                problem, settings.inference.coverage.mocks, child_seed(job.params.seed, number)
            )
        )
    pooled[variant] = pooled_coverage(runs)
write_json(job.output[0], "summary", {"inference_coverage": pooled})
