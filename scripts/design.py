from _job import job, params
from _settings import settings

from dawnsift.core.seeds import stream
from dawnsift.formats.records import write_arrays
from dawnsift.inference import VARIANTS
from dawnsift.inference.design import first_round, next_round
from dawnsift.inference.forward import Space
from dawnsift.inference.problem import Problem
from dawnsift.settings.plain import restore
from dawnsift.settings.tasks import ProblemSettings

count, rng = params.points, stream(params.seed)
space = Space(settings.inference.free, settings.inference.fixed)
if job.input.design:
    shared = restore(ProblemSettings, params.problem)
    problems = [
        Problem.from_files(shared, name, job.input.design, job.input.data) for name in VARIANTS
    ]
    unit = next_round(problems, count, rng)
else:
    unit = first_round(count, len(space.names), rng)
write_arrays(job.output[0], "simulations", {"params": space.from_unit(unit)})
