from pathlib import Path

from _job import job

from dawnsift.formats.records import read_json, write_json
from dawnsift.inference.measurements import Measurements
from dawnsift.inference.results import against_truth
from dawnsift.inference.simulations import Simulations

fits = {Path(path).parent.name: read_json(path, "fit") for path in job.input.fits}
design = Simulations.read(job.input.design)
details = {
    **job.params.notes,
    "upper_limits": sum(Measurements.read(path).is_limit.sum() for path in job.input.data),
    "simulations": {
        "run": len(design),
        "failed": design.failed.sum(),
        "no_neutral_gas": design.ionised.sum(),
    },
    "variants": {
        name: {"sampler": fit["sampler"], "log_z": fit["log_z"], **fit["implied"]}
        for name, fit in fits.items()
    },
}
posteriors = {name: against_truth(fit["posterior"], job.params.truth) for name, fit in fits.items()}
write_json(job.output[0], "summary", {"inference": posteriors, "inference_details": details})
