from pathlib import Path

from _job import job

from dawnsift.formats.chains import read_fit
from dawnsift.formats.records import read_json
from dawnsift.inference.problem import Problem
from dawnsift.plots import INFERENCE_FIGURES, inference
from dawnsift.plots.style import save

summary = read_json(job.input.summary, "summary")
fits = {Path(path).parent.name: read_fit(path) for path in job.input.fits}
problems = [
    Problem.from_files(
        job.params.settings, name, job.input.design, job.input.data, job.input.scatter
    )
    for name in fits
]
made = (
    inference.footprints(problems),
    inference.posteriors(fits, summary),
    inference.histories(summary),
)
figures = dict(zip(INFERENCE_FIGURES, made, strict=True))
for path in map(Path, job.output):
    figures[path.stem].suptitle(
        summary["inference_details"]["forward_model"], fontsize=8, wrap=True
    )
    save(figures[path.stem], path)
