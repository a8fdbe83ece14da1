from _job import job, params
from _settings import settings

from dawnsift.core.seeds import child_seed
from dawnsift.inference import VARIANTS
from dawnsift.inference.problem import Problem
from dawnsift.inference.results import coverage, pooled_coverage
from dawnsift.inference.summary import CoverageSummary
from dawnsift.settings.plain import restore
from dawnsift.settings.tasks import ProblemSettings

shared, files = restore(ProblemSettings, params.problem), (job.input.data, job.input.scatter)
pooled = {}
for variant in VARIANTS:
    runs = []
    for number in range(settings.inference.coverage.initial_conditions):
        problem = Problem.from_files(shared, variant, job.input[f"design_{number}"], *files)
        runs.append(
            coverage(problem, settings.inference.coverage.mocks, child_seed(params.seed, number))
        )
    pooled[variant] = pooled_coverage(runs)
CoverageSummary(inference_coverage=pooled).write(job.output[0])
