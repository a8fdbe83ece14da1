from _job import job
from _settings import settings

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.formats.records import read_arrays, read_json, write_json
from dawnsift.gpr.checks.comparison import Pair, rank, score_model
from dawnsift.gpr.checks.verdicts import conclude
from dawnsift.ingest.dropped import describe_cube


def pair(dataset: str, number: int) -> Pair:
    paths = job.input[dataset][number], job.input[f"{dataset}_no_signal"][number]
    return Pair(*(read_json(path, "fit") for path in paths))


after, truth, subtraction = read_arrays(job.input.after, "spectra"), None, None
if job.input.truth:
    truth = read_arrays(job.input.truth[0], "spectra")["delta2_mk2"]
    subtraction = {
        "sources": len(read_catalogue(job.input.catalogue[0])),
        "std_before_k": read_arrays(job.input.before[0], "spectra")["std_real_k"],
        "std_after_k": after["std_real_k"],
    }
models = {
    name: score_model(
        pair("data", number),
        pair("null", number) if job.input.truth else None,
        read_arrays(job.input.recovered[number], "spectra"),
        truth,
    )
    for number, name in enumerate(job.params.models)
}
extra = describe_cube(read_cube(job.input.cube))
extra |= {"subtraction": subtraction, "noise_mk2": after["noise_mk2"]}
write_json(
    job.output[0],
    "summary",
    job.params.run | conclude(rank(models), settings.validation.k_h_mpc) | extra,
)
