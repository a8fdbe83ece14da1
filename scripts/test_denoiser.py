from _job import job, params
from _settings import settings

from dawnsift.denoise.evaluation import evaluate
from dawnsift.denoise.models import load_denoiser, smoother
from dawnsift.denoise.spectra import read_ensemble, read_paper_spectra
from dawnsift.spectra.cylindrical import CylindricalGrid

if job.wildcards.test == "paper":
    spectra = read_paper_spectra(job.input.spectra[0], settings.denoiser.held_out)[1]
else:
    spectra = read_ensemble(job.input.spectra)
denoisers = {
    name: load_denoiser(model)
    for name, model in params.models.items()
    if model != "published" or spectra.grid.matches(CylindricalGrid.of_paper())
}
scores, arrays = evaluate(
    spectra, {"smoother": smoother, **denoisers}, {"score": settings.denoiser.test_rows}
)
scores.write(job.output.scores)
arrays.write(job.output.arrays)
