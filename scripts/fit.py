from _job import job, model

from dawnsift.formats.chains import write_fit
from dawnsift.gpr.fit import fit

bound = model(job.params.components)
result, counts = fit(bound, job.params.sampler, job.params.seed)
write_fit(job.output.record, result, bound.names, components=job.params.components, **counts)
