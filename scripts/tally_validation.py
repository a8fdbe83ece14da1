from pathlib import Path

from _job import job
from _settings import settings

from dawnsift.formats.records import read_arrays, read_json, write_json
from dawnsift.gpr.checks.validation import chosen, tally

summary, validation = read_json(job.input.summary, "summary"), settings.validation
entries = {}
for wanted, injections in zip(validation.models, job.input.injections, strict=True):
    if name := chosen(summary, wanted, validation.models):
        own = [path for path in job.input.batches if Path(path).parent.name == wanted]
        entries[name] = tally(
            summary["models"][name],
            read_json(injections, "summary")["injections"],
            [read_arrays(path, "spectra") for path in own],
            validation,
        )
write_json(job.output[0], "summary", {"validation": entries})
