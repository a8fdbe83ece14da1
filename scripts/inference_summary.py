from pathlib import Path

from _job import job, params

from dawnsift.inference.measurements import Measurements
from dawnsift.inference.results import against_truth
from dawnsift.inference.simulations import Simulations
from dawnsift.inference.summary import (
    InferenceDetails,
    InferenceFit,
    InferenceSummary,
    SimulationCounts,
    VariantDetails,
)

fits = {Path(path).parent.name: InferenceFit.read(path) for path in job.input.fits}
design, truth = Simulations.read(job.input.design), params.truth or {}
details = InferenceDetails(
    **params.notes,
    upper_limits=sum(Measurements.read(path).is_limit.sum() for path in job.input.data),
    simulations=SimulationCounts(
        run=len(design), failed=design.failed.sum(), no_neutral_gas=design.ionised.sum()
    ),
    variants={
        name: VariantDetails(sampler=fit.sampler, log_z=fit.log_z, implied=fit.implied)
        for name, fit in fits.items()
    },
)
estimates = {
    variant: {name: against_truth(each, truth.get(name)) for name, each in fit.posterior.items()}
    for variant, fit in fits.items()
}
InferenceSummary(inference=estimates, inference_details=details).write(job.output[0])
