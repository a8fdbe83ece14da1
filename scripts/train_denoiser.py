import shutil
from pathlib import Path

from _job import inputs, job, params

from dawnsift.core.seeds import digest, file_digest
from dawnsift.denoise.examples import Examples
from dawnsift.denoise.score import train_score
from dawnsift.denoise.spectra import read_ensemble, read_paper_spectra
from dawnsift.denoise.spline_training import train_spline
from dawnsift.formats.weights import write_weights
from dawnsift.settings.denoiser import ScoreSettings, SplineSettings
from dawnsift.settings.plain import restore

kind, description = job.wildcards.kind, params.description
ensembles = [
    read_ensemble(job.input[f"ensemble_{n}"]) for n in range(len(description["ensembles"]))
]
ensembles += [read_paper_spectra(path, description["held_out"])[0] for path in job.input.paper]

# The checkpoint is no output, or a retry would delete it; its name ties it to these data and settings.
checkpoints = Path(job.output[0]).with_suffix(".checkpoints")
checkpoint = checkpoints / digest(description, [file_digest(path) for path in inputs])
examples, seed = Examples(ensembles), description["seed"]
if kind == "spline":
    weights = train_spline(
        examples, restore(SplineSettings, description["settings"]), seed, checkpoint
    )
else:
    weights = train_score(
        examples, restore(ScoreSettings, description["settings"]), seed, checkpoint
    )

notes = {
    "kind": kind,
    "shapes": sorted({each.grid.shape for each in ensembles}),
    "spectra": sum(len(each.delta2) for each in ensembles),
    "paper_parameter_sets": sorted({tuple(row) for row in ensembles[-1].params.tolist()})
    if job.input.paper
    else [],
}
write_weights(job.output[0], weights, description | notes)
shutil.rmtree(checkpoints, ignore_errors=True)
