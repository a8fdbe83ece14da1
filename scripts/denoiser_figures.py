from _figures import publish_all
from _job import job, params
from _settings import settings

from dawnsift.denoise.scores import Estimates, HeraNoise, Scores
from dawnsift.report import denoiser

labels, hera = params.tests, HeraNoise.read(job.input.hera)
scores = {name: Scores.read(path) for name, path in zip(labels, job.input.scores, strict=True)}
tests = [
    denoiser.Test(label, Estimates.read(path))
    for label, path in zip(labels.values(), job.input.arrays, strict=True)
]
first, last, z = tests[0], tests[-1], hera.redshift
paired = next((test for test in tests if test.arrays.fixed_and_paired is not None), first)
publish_all(
    {
        "denoiser-02-cylindrical-spectrum": lambda: denoiser.footprint(
            first, z, settings.cosmology.universe
        ),
        "denoiser-03-diffusion": lambda: denoiser.diffusion(first, z),
        "denoiser-04-example": lambda: denoiser.example(first, z, hera),
        "denoiser-05-median-error": lambda: denoiser.median_errors(first, z),
        "denoiser-06-error-by-redshift": lambda: denoiser.by_redshift(paired),
        "denoiser-07-other-simulator": lambda: denoiser.other_simulator(last),
        "denoiser-08-other-simulator-error": lambda: denoiser.other_simulator_errors(last),
        "denoiser-table-1-errors": lambda: denoiser.error_table(scores, tests),
    }
)
