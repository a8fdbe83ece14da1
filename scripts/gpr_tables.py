from functools import partial

from _figures import publish_all
from _job import params
from _settings import settings

from dawnsift.report.settings import imaging, listed, models, priors, signal

fitted = params.models
publish_all(
    {
        "gpr-table-1-signal": lambda: signal(settings.lightcone.astrophysics),
        "gpr-table-2-imaging": lambda: imaging(settings.imaging),
        "gpr-table-3-source-finding": lambda: listed(settings.subtraction.points),
        "gpr-table-4-vae-grid": lambda: listed(settings.vae.grid),
        "gpr-table-5-vae": lambda: listed(settings.vae.training, latents=2, optimiser="Adagrad"),
        "gpr-table-6-models": lambda: models(fitted),
        **{name: partial(priors, model, fitted[model]) for name, model in params.priors.items()},
    }
)
