from _job import job

from dawnsift.core.seeds import stream
from dawnsift.formats.records import write_arrays
from dawnsift.inference.design import first_round, next_round
from dawnsift.inference.forward import Space
from dawnsift.inference.problem import Problem

settings, count, rng = job.params.settings, job.params.points, stream(job.params.seed)
space = Space(settings["free"], settings["fixed"])
if job.input.design:
    problems = [
        Problem.from_files(settings, name, job.input.design, job.input.data)
        for name in job.params.variants
    ]
    unit = next_round(problems, count, rng)
else:
    unit = first_round(count, len(space.names), rng)
write_arrays(job.output[0], "simulations", {"params": space.from_unit(unit)})
