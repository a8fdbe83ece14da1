"""Which models a run fits and validates."""

from dataclasses import replace

from dawnsift.errors import InputError, suggestion
from dawnsift.gpr import specification
from dawnsift.gpr.kernels.signal import check_table
from dawnsift.ingest import BASELINES
from dawnsift.settings.gpr import GprSettings, ValidationSettings
from dawnsift.settings.plain import plain
from dawnsift.settings.whole import Run

FOR_SIMULATIONS = ("wedge", "alpha_noise", "alpha_varl", "analytic", "unibaseline", "layered")


def check_models(gpr: GprSettings) -> None:
    """Raise an `InputError` that names the first kernel, parameter or prior which is wrong."""
    if gpr.sampler.engine == "grid":
        raise InputError("gpr.sampler.engine: grid serves only an inference with one parameter.")
    for name in gpr.fit or ():
        if name not in gpr.models:
            hint = suggestion(name, gpr.models)
            raise InputError(f"gpr.fit: there is no model {name} in gpr.models. {hint}")
    for name, model in gpr.models.items():
        specification.check_model(model, f"gpr.models.{name}")


def _default_models(run: Run) -> tuple[str, ...]:
    """Single baselines keep the reflections that imaging would average down, so their model has one."""
    if run.simulated:
        return FOR_SIMULATIONS
    name = "multi_night" if len(run.nights) > 1 else "single_night"
    with_reflection = f"{name}_reflection"
    return (with_reflection,) if run.data.transform == BASELINES else (name, with_reflection)


def _of_fitted_models(validation: ValidationSettings, gpr: GprSettings) -> ValidationSettings:
    for name, shape in validation.shapes.items():
        check_table(plain(shape), f"validation.shapes.{name}")
    for name in set(validation.models) - {"recommended", *gpr.models}:
        hint = suggestion(name, ["recommended", *gpr.models])
        raise InputError(f"validation.models: there is no model {name}. {hint}")
    models = tuple(name for name in validation.models if name in ("recommended", *gpr.fitted))
    if not (models and validation.shapes):
        raise InputError("validation needs a shape, and among its models one of gpr.fit.")
    return replace(validation, models=models)


def with_models(run: Run) -> Run:
    """Fill in the default of `gpr.fit`, and keep only the fitted ones of `validation.models`.

    A user's data must have had their `transform` chosen first.
    """
    gpr = replace(run.gpr, fit=run.gpr.fit or _default_models(run))
    return replace(run, gpr=gpr, validation=_of_fitted_models(run.validation, gpr))
