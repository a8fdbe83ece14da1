from _figures import publish_all
from _job import job

from dawnsift.denoise.evaluation import PAIRED
from dawnsift.formats.records import read_arrays, read_json
from dawnsift.report import denoiser

labels, hera = job.params.tests, read_arrays(job.input.hera, "spectra")
scores = {
    name: read_json(path, "summary") for name, path in zip(labels, job.input.scores, strict=True)
}
tests = [
    denoiser.Test(label, read_arrays(path, "spectra"))
    for label, path in zip(labels.values(), job.input.arrays, strict=True)
]
first, last, z = tests[0], tests[-1], hera["redshift"].item()
paired = next((test for test in tests if PAIRED in test.arrays), first)
publish_all(
    {
        "denoiser-02-cylindrical-spectrum": lambda: denoiser.footprint(first, z),
        "denoiser-03-diffusion": lambda: denoiser.diffusion(first, z),
        "denoiser-04-example": lambda: denoiser.example(first, z, hera),
        "denoiser-05-median-error": lambda: denoiser.median_errors(first, z),
        "denoiser-06-error-by-redshift": lambda: denoiser.by_redshift(paired),
        "denoiser-07-other-simulator": lambda: denoiser.other_simulator(last),
        "denoiser-08-other-simulator-error": lambda: denoiser.other_simulator_errors(last),
        "denoiser-table-1-errors": lambda: denoiser.error_table(scores, tests),
    }
)
