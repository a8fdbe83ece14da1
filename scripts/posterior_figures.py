from functools import partial

from _figures import publish_all
from _job import job

from dawnsift.formats.chains import read_fit
from dawnsift.formats.records import read_json
from dawnsift.report.corner import model_posterior
from dawnsift.report.exhibit import Exhibit
from dawnsift.report.style import model_styles


def draw(model: str, path: str) -> Exhibit:
    colour, _ = model_styles(job.params.models.values())[model]
    return model_posterior(model, read_fit(path), list(read_json(path, "fit")["posterior"]), colour)


named = zip(job.params.models.items(), job.input, strict=True)
publish_all({name: partial(draw, model, path) for (name, model), path in named})
