import json
import subprocess
import tempfile

from _figures import publish_all
from _job import job, params, recipe

from dawnsift.report.graph import rule_graph

with tempfile.NamedTemporaryFile("w", suffix=".json") as overlay:
    json.dump(recipe.settings, overlay)
    overlay.flush()
    options = ["--configfile", overlay.name, "--rulegraph", "dot"]
    dot = subprocess.check_output([*job.params.snakemake, *params.targets, *options], text=True)
publish_all({"denoiser-01-workflow": lambda: rule_graph(dot, params.chains)})
