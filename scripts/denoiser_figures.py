from pathlib import Path

from _job import job

from dawnsift.formats.atomic import atomic
from dawnsift.formats.records import read_arrays, read_json
from dawnsift.plots import denoiser
from dawnsift.plots.style import save

labels = job.params.tests
scores = [read_json(path, "summary") for path in job.input.scores]
with atomic(job.output.table) as partial:
    partial.write_text(
        denoiser.error_table(dict(zip(labels.values(), scores, strict=True))), encoding="utf-8"
    )

tests = [
    denoiser.Test(label, read_arrays(path, "spectra"))
    for label, path in zip(labels.values(), job.input.arrays, strict=True)
]
figures = denoiser.figures(tests)
for path in map(Path, job.output.figures):
    save(figures[path.stem], path)
