"""A model as the config writes it: named components, each a kernel and its priors."""

import math
from typing import NamedTuple

from dawnsift.core.seeds import digest
from dawnsift.errors import InputError
from dawnsift.gpr.kernels import Parameter, kernel_class, kernel_file
from dawnsift.gpr.kernels.base import INCOHERENT_SHARE
from dawnsift.gpr.kernels.instrument import NoiseScale
from dawnsift.gpr.kernels.signal import Vae
from dawnsift.sampling.priors import Prior
from dawnsift.settings.gpr import Component, Components, GprSettings

SIGNAL = "signal"  # the component that stands for the 21-cm signal
NOISE_ERROR = "noise_error"  # as a prior: about one, to within the error of the noise's variance


class Constraint(NamedTuple):
    """One value of one component's kernel, with its prior."""

    component: str
    key: str
    parameter: Parameter
    prior: Prior


def without_signal(model: Components) -> Components:
    """Return the no-signal model: the same components, without the 21-cm one."""
    return {name: component for name, component in model.items() if name != SIGNAL}


def no_signal_name(model: Components) -> str:
    """A name that models share if, and only if, their no-signal models are the same."""
    return f"no21-{digest(without_signal(model))[:8]}"


def _with_share(component: Component) -> Component:
    """A component in which `coherent: false` is written as the share that it stands for."""
    return component | ({INCOHERENT_SHARE.name: 1} if component.get("coherent") is False else {})


def uses_vae(model: Components) -> bool:
    """Whether any of a model's components has the `vae` kernel."""
    return any(component["kernel"] == Vae.name for component in model.values())


def needs_vae(gpr: GprSettings) -> bool:
    """Whether any model that the `gpr` settings fit uses the VAE."""
    return any(map(uses_vae, gpr.fitted.values()))


def kernel_files(model: Components) -> list[str]:
    """The user's Python files that hold any of a model's kernels."""
    paths = (kernel_file(component["kernel"]) for component in model.values())
    return sorted({str(path) for path in paths if path})


def constraints(
    model: Components, log_noise: float = -20.0, noise_error: float = 0.1, where: str = ""
) -> list[Constraint]:
    """List a model's parameters, fixed and free, with their priors.

    Parameters
    ----------
    model : dict
        The components as the config writes them.
    log_noise : float, optional
        What the word `noise` stands for in a prior's bound: log10 of the noise variance, in units
        of the data's variance. The default serves to check a model without data.
    noise_error : float, optional
        The fractional error of the noise variance.
    where : str, optional
        The model's place in the config, which error messages start with.

    Returns
    -------
    list of Constraint
        In an order that does not depend on the order in the config file.
    """
    measured = ["log10_normal", 0, math.log10(1 + noise_error)] if noise_error else 1
    found = []
    for name, component in sorted(model.items()):
        kernel = kernel_class(component["kernel"])
        priors, share = kernel.priors(component), _with_share(component).get(INCOHERENT_SHARE.name)
        if share is not None and kernel is not NoiseScale:
            priors[INCOHERENT_SHARE.name] = INCOHERENT_SHARE, share
        for key, (parameter, written) in priors.items():
            written = measured if kernel is NoiseScale and written == NOISE_ERROR else written
            prior = Prior.parse(written, f"{where}{name}.{key}", log_noise)
            found.append(Constraint(name, key, parameter, prior))
    return found


def _check_component(name: str, component: Component, where: str) -> None:
    between_nights = {"coherent", INCOHERENT_SHARE.name} & set(component)
    own = {key: value for key, value in component.items() if key not in ("kernel", *between_nights)}
    kernel = kernel_class(component.get("kernel"), f"{where}.kernel")
    kernel.check(own, where)
    if len(between_nights) > 1:
        raise InputError(f"{where} has both coherent and incoherent_share. Keep one.")
    if name == SIGNAL and _with_share(component).get(INCOHERENT_SHARE.name):
        raise InputError(
            f"{where} is incoherent, but the 21-cm signal is the same on every night. Leave "
            f"{between_nights.pop()} out, and give what changes a component of its own."
        )
    if kernel is NoiseScale and between_nights and component.get("coherent") is not False:
        raise InputError(
            f"{where} is thermal noise, which is new on every night. Leave {between_nights.pop()} out."
        )


def check_model(model: Components, where: str) -> None:
    """Check a model, and raise an `InputError` that names the first setting which is wrong."""
    if SIGNAL not in model or model[SIGNAL].get("kernel") == NoiseScale.name:
        raise InputError(f"{where} needs a component named {SIGNAL}, for the 21-cm signal.")
    for name, component in model.items():
        _check_component(name, component, f"{where}.{name}")
    if sum(component["kernel"] == NoiseScale.name for component in model.values()) > 1:
        raise InputError(f"{where} has more than one noise component.")
    values = constraints(model, where=f"{where}.")
    for name, key, parameter, prior in values:
        parameter.check(prior, f"{where}.{name}.{key}")
    if all(each.prior.kind == "fixed" for each in values if each.component != SIGNAL):
        raise InputError(f"{where} needs a free parameter outside its {SIGNAL} component.")
