"""A model as the config writes it: named components, each a kernel and its priors."""

from difflib import get_close_matches

from dawnsift.errors import InputError
from dawnsift.sampling.priors import Prior
from dawnsift.seeds import digest
from dawnsift.units import Settings

SIGNAL = "signal"  # the component that stands for the 21-cm signal
_LENGTHS = [{"variance", "length_mhz"}, {"variance", "wedge_angle_rad", "wedge_buffer_us"}]
_GROWTH = {"variance_index", "variance_bend"}
_STATIONARY = _LENGTHS, _GROWTH | {"length_index"}
# For each kernel, the sets of parameters of which it needs one, and those that it may also take.
KERNELS: dict[str, tuple[list[set[str]], set[str]]] = {
    "exponential": _STATIONARY,
    "matern32": _STATIONARY,
    "matern52": _STATIONARY,
    "rbf": _STATIONARY,
    "rational": ([form | {"spread"} for form in _LENGTHS], _STATIONARY[1]),
    "periodic": ([{"variance", "period_mhz", "smoothness"}], _GROWTH),
    "horizon": ([{"variance", "wedge_buffer_us"}], _GROWTH),
    "vae": ([{"variance", "x1", "x2"}], {"anisotropy"}),
    "table": ([{"variance", "k_h_mpc", "delta2"}], {"anisotropy"}),
    "curved": ([{"variance", "slope", "curvature"}], {"anisotropy"}),
    "bands": ([{"variance", "k_h_mpc"}], set()),
    "noise": ([{"scale"}], set()),
}
NOT_PRIORS = {"kernel", "k_h_mpc", "delta2"}
NOT_NEGATIVE = {"spread", "anisotropy"}
POSITIVE = {"length_mhz", "scale", "period_mhz", "smoothness"}


def without_nulls(model: Settings) -> Settings:
    """A model less the components and parameters that an overlay has set to null."""
    return {
        name: {key: value for key, value in component.items() if value is not None}
        for name, component in model.items()
        if component is not None
    }


def twin(model: Settings) -> Settings:
    """The same model with no 21-cm component."""
    return {name: component for name, component in model.items() if name != SIGNAL}


def twin_name(model: Settings) -> str:
    """A name that models share if, and only if, their twins are the same."""
    return f"no21-{digest(twin(model))[:8]}"


def uses_vae(model: Settings) -> bool:
    return any(component["kernel"] == "vae" for component in model.values())


def needs_vae(gpr: Settings) -> bool:
    """Whether any model that the `gpr` settings fit uses it."""
    return any(uses_vae(gpr["models"][name]) for name in gpr["fit"])


def is_variance(key: str) -> bool:
    return key.rstrip("_0123456789") == "variance"


def _parameters(component: Settings) -> Settings:
    """Each band of a `bands` kernel has a variance of its own, with the same prior."""
    if component["kernel"] == "bands":
        bands = range(1, len(component["k_h_mpc"]))
        return {f"variance_{band}": component["variance"] for band in bands}
    return {key: component[key] for key in sorted(component) if key not in NOT_PRIORS}


def priors(model: Settings, log_noise: float, where: str = "") -> dict[tuple[str, str], Prior]:
    """The prior of each (component, parameter), in an order that does not depend on the file's."""
    return {
        (name, key): Prior.parse(written, f"{where}{name}.{key}", log_noise)
        for name, component in sorted(model.items())
        for key, written in _parameters(component).items()
    }


def suggestion(word: object, known: set[str] | list[str]) -> str:
    """The end of a message about an unknown word."""
    nearest = get_close_matches(str(word).lower(), known, 1, 0.5)
    return f"Did you mean {nearest[0]}?" if nearest else f"Known: {', '.join(sorted(known))}."


def _check_component(component: Settings, where: str) -> None:
    kernel = component.get("kernel")
    if not isinstance(kernel, str) or kernel not in KERNELS:
        raise InputError(
            f"{where}.kernel: {kernel!r} is unknown. {suggestion(kernel, set(KERNELS))}"
        )
    forms, optional = KERNELS[kernel]
    given, known = set(component) - {"kernel"}, optional.union(*forms)
    for key in sorted(given - known):
        raise InputError(f"{where}.{key} is not a parameter of {kernel}. {suggestion(key, known)}")
    if given - optional not in forms:
        options = ", or else ".join(" and ".join(sorted(form)) for form in forms)
        raise InputError(f"{where} needs {options}. Set an unwanted parameter to null.")
    for key, needed in (("length_index", "length_mhz"), ("variance_bend", "variance_index")):
        if key in given and needed not in given:
            raise InputError(f"{where}.{key} needs {needed}.")
    check_table(component, where)


def check_table(table: Settings, where: str) -> None:
    k = table.get("k_h_mpc", [])
    if k != sorted(set(k)) or len(k) != len(table.get("delta2") or k):
        raise InputError(f"{where}: k_h_mpc must ascend, and a table needs one delta2 for each.")


def check_model(model: Settings, where: str) -> None:
    """Raise an error that names the first setting which is wrong."""
    if SIGNAL not in model or model[SIGNAL].get("kernel") == "noise":
        raise InputError(f"{where} needs a component named {SIGNAL}, for the 21-cm signal.")
    for name, component in model.items():
        _check_component(component, f"{where}.{name}")
    if sum(component["kernel"] == "noise" for component in model.values()) > 1:
        raise InputError(f"{where} has more than one noise component.")
    parsed = priors(model, -20.0, f"{where}.")  # the noise is unknown yet, so take it as very low
    for (name, key), prior in parsed.items():
        if (is_variance(key) or key in POSITIVE) and not prior.lowest > 0:
            raise InputError(f"{where}.{name}.{key} must be positive throughout its prior.")
        if key in NOT_NEGATIVE and prior.lowest < 0:
            raise InputError(f"{where}.{name}.{key} must not be negative anywhere in its prior.")
    if all(prior.kind == "fixed" for (name, _), prior in parsed.items() if name != SIGNAL):
        raise InputError(f"{where} needs a free parameter outside its {SIGNAL} component.")
