from _job import job, params
from _settings import settings

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.gpr.checks.comparison import FitPair, score_model
from dawnsift.gpr.checks.verdicts import conclude
from dawnsift.gpr.results import Assessment, GprFit
from dawnsift.gpr.summary import DroppedData, GprSummary, Subtraction
from dawnsift.spectra.power import CubeSpectra


def pair(dataset: str, number: int) -> FitPair:
    paths = job.input[dataset][number], job.input[f"{dataset}_no_signal"][number]
    return FitPair(*map(GprFit.read, paths))


cube, after = read_cube(job.input.cube), CubeSpectra.read(job.input.after)
truth, subtraction = None, None
if simulated := hasattr(job.input, "truth"):
    truth = CubeSpectra.read(job.input.truth).delta2_mk2
    subtraction = Subtraction(
        sources=len(read_catalogue(job.input.catalogue)),
        std_before_k=CubeSpectra.read(job.input.before).std_real_k,
        std_after_k=after.std_real_k,
    )
scores = {
    name: score_model(
        pair("data", number),
        pair("null", number) if simulated else None,
        Assessment.read(job.input.recovered[number]),
        truth,
    )
    for number, name in enumerate(params.models)
}
GprSummary(
    **vars(conclude(scores, settings.validation.k_h_mpc)),
    name=settings.name,
    seed=settings.seed,
    stand_ins=params.stand_ins,
    redshift=cube.redshift,
    nights=list(cube.nights.names) if cube.nights else None,
    noise_error=cube.noise_error,
    dropped=DroppedData.of(cube.dropped),
    subtraction=subtraction,
    noise_mk2=after.noise_mk2,
).write(job.output[0])
