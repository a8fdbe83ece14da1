from pathlib import Path

from _figures import publish_all
from _job import job

from dawnsift.formats.records import read_arrays, read_json
from dawnsift.report import checks, evidence, nights, spectra

summary = read_json(job.input.summary, "summary")
cubes = {Path(path).stem: read_arrays(path, "spectra") for path in job.input.spectra}
publish_all(
    {
        "gpr-00-result": lambda: spectra.answer(summary),
        "gpr-07-cylindrical-spectra": lambda: spectra.cylindrical(cubes),
        "gpr-08-evidence": lambda: evidence.comparison(summary),
        "gpr-09-recovered-spectra": lambda: spectra.recovered(summary),
        "gpr-10-residuals": lambda: spectra.residuals(summary),
        "gpr-11-metrics": lambda: evidence.metrics(summary),
        "gpr-12-null-test": lambda: evidence.null_test(summary),
        "gpr-check-coherence": lambda: nights.coherence(summary),
        "gpr-check-injection": lambda: checks.injection(summary),
        "gpr-check-residuals": lambda: checks.whitened_residuals(summary),
        "gpr-check-windows": lambda: checks.windows(summary),
    }
)
