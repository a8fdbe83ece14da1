import json
import subprocess
import tempfile

from _figures import publish_all
from _job import job

from dawnsift.report.graph import rule_graph

with tempfile.NamedTemporaryFile("w", suffix=".json") as overlay:
    json.dump(job.params.overlay, overlay)
    overlay.flush()
    options = ["--configfile", overlay.name, "--rulegraph", "dot"]
    dot = subprocess.check_output([*job.params.snakemake, *job.params.targets, *options], text=True)
publish_all({"denoiser-01-workflow": lambda: rule_graph(dot, job.params.chains)})
