from pathlib import Path

from _job import job

from dawnsift.formats.atomic import atomic
from dawnsift.formats.fits_image import read_image
from dawnsift.formats.records import read_arrays, read_json
from dawnsift.plots.report import render_report

page = render_report(
    read_json(job.input.summary, "summary"),
    {Path(path).stem: read_arrays(path, "spectra") for path in job.input.spectra},
    {Path(path).stem: read_image(path) for path in job.input.images},
)
with atomic(job.output[0]) as partial:
    partial.write_text(page, encoding="utf-8")
