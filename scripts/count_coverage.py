from _job import job

from dawnsift.core.seeds import child_seed
from dawnsift.formats.records import write_json
from dawnsift.inference.problem import Problem
from dawnsift.inference.results import coverage, pooled_coverage

settings, files = job.params.settings, (job.input.data, job.input.scatter)
pooled = {}
for variant in job.params.variants:
    runs = []
    for number in range(settings["coverage"]["initial_conditions"]):
        problem = Problem.from_files(settings, variant, job.input[f"design_{number}"], *files)
        runs.append(
            coverage(problem, settings["coverage"]["mocks"], child_seed(job.params.seed, number))
        )
    pooled[variant] = pooled_coverage(runs)
write_json(job.output[0], "summary", {"inference_coverage": pooled})
