from dataclasses import replace
from pathlib import Path

from _figures import publish_all
from _job import job, params

from dawnsift.formats.chains import read_fit
from dawnsift.inference.problem import Problem
from dawnsift.inference.summary import InferenceSummary
from dawnsift.report.inference import footprints, histories, posteriors
from dawnsift.settings.plain import restore
from dawnsift.settings.tasks import ProblemSettings

summary = InferenceSummary.read(job.input.summary)
fits = {Path(path).parent.name: read_fit(path) for path in job.input.fits}
files = job.input.design, job.input.data, job.input.scatter
shared = restore(ProblemSettings, params.problem)
problems = [Problem.from_files(shared, name, *files) for name in fits]
note = f"Simulations: {summary.inference_details.forward_model}."
publish_all(
    {
        "denoiser-09-footprints": lambda: replace(footprints(problems), note=note),
        "denoiser-10-posteriors": lambda: replace(posteriors(fits, summary), note=note),
        "inference-history": lambda: replace(histories(summary), note=note),
    }
)
