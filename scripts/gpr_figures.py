from functools import partial
from pathlib import Path

from _figures import publish_all
from _job import job

from dawnsift.gpr.summary import GprSummary
from dawnsift.report import checks, evidence, nights, spectra
from dawnsift.spectra.power import CubeSpectra

summary = GprSummary.read(job.input.summary)
cubes = {Path(path).stem: CubeSpectra.read(path) for path in job.input.spectra}
shared = summary.cross_night
publish_all(
    {
        **({"gpr-check-coherence": partial(nights.coherence, shared)} if shared else {}),
        "gpr-00-result": lambda: spectra.answer(summary),
        "gpr-07-cylindrical-spectra": lambda: spectra.cylindrical(cubes),
        "gpr-08-evidence": lambda: evidence.comparison(summary),
        "gpr-09-recovered-spectra": lambda: spectra.recovered(summary),
        "gpr-10-residuals": lambda: spectra.residuals(summary),
        "gpr-11-metrics": lambda: evidence.metrics(summary),
        "gpr-12-null-test": lambda: evidence.null_test(summary),
        "gpr-check-injection": lambda: checks.injection(summary),
        "gpr-check-residuals": lambda: checks.whitened_residuals(summary),
        "gpr-check-windows": lambda: checks.windows(summary),
    }
)
