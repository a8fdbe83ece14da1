from functools import partial

from _figures import publish_all
from _job import inputs, params

from dawnsift.formats.chains import FitRecord, read_fit
from dawnsift.report.corner import model_posterior
from dawnsift.report.exhibit import Exhibit
from dawnsift.report.style import model_styles


def draw(model: str, path: str) -> Exhibit:
    colour, _ = model_styles(params.models.values())[model]
    return model_posterior(model, read_fit(path), list(FitRecord.read(path).posterior), colour)


named = zip(params.models.items(), inputs, strict=True)
publish_all({name: partial(draw, model, path) for (name, model), path in named})
