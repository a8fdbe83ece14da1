"""A run's settings as the tables of Liu et al."""

from collections.abc import Mapping
from typing import Any

from astropy.table import Table

from dawnsift.gpr.specification import SIGNAL
from dawnsift.report.exhibit import Exhibit
from dawnsift.settings.declare import Group
from dawnsift.settings.gpr import Components
from dawnsift.settings.imaging import ImagingSettings
from dawnsift.settings.plain import plain
from dawnsift.settings.sky import Astrophysics

ASTROPHYSICS = {
    "log_f_star": "log10 of the stellar fraction of gas in haloes of 1e10 solar masses",
    "alpha_star": "Its power-law index in halo mass",
    "log_f_esc": "log10 of the escape fraction of ionising photons in such haloes",
    "alpha_esc": "Its power-law index in halo mass",
    "log_m_turn": "log10 of the halo mass below which few stars form, in solar masses",
    "t_star": "Star-formation time, in Hubble times",
}


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return "-" if value is None else str(value)


def _table(names: list[str], rows: list[list[Any]], note: str = "") -> Exhibit:
    return Exhibit(
        Table(rows=[[_text(value) for value in row] for row in rows], names=names), note=note
    )


def listed(settings: Group, **fixed: object) -> Exhibit:
    """Tabulate a group of settings by name and value (Tables 3 to 5).

    `fixed` are further values to list, which are not settings.
    """
    return _table(["Setting", "Value"], [list(item) for item in (fixed | plain(settings)).items()])


def signal(astrophysics: Astrophysics) -> Exhibit:
    """Tabulate the astrophysical parameters of the simulated 21-cm signal (Table 1)."""
    rows = [[key, ASTROPHYSICS[key], value] for key, value in plain(astrophysics).items()]
    return _table(["Parameter", "Meaning", "Value"], rows)


def imaging(settings: ImagingSettings) -> Exhibit:
    """Tabulate the imaging settings for the GPR and for source finding (Table 2)."""
    natural, uniform = plain(settings.natural), plain(settings.uniform)
    rows = [["weighting", "natural", "uniform"], *([k, natural[k], uniform[k]] for k in natural)]
    return _table(["Setting", "For the GPR", "For source finding"], rows)


def models(specifications: Mapping[str, Components]) -> Exhibit:
    """Tabulate each model's kernels, and how they depend on baseline length (Table 6)."""

    def row(name: str, model: Components) -> list[Any]:
        others = [each for part, each in model.items() if part != SIGNAL]
        keys, kernels = set().union(*others), [each["kernel"] for each in others]
        lengths = {"wedge_angle_rad": "wedge", "length_index": "power law"}
        return [
            name,
            [kernel for kernel in kernels if kernel != "noise"],
            "bent " * ("variance_bend" in keys) + "power law" if "variance_index" in keys else None,
            [form for key, form in lengths.items() if key in keys] or None,
            model[SIGNAL]["kernel"],
            "free" if "noise" in kernels else None,
        ]

    names = [
        "Model",
        "Foreground kernels",
        "Variance(u)",
        "Length(u)",
        "21-cm kernel",
        "Noise scale",
    ]
    return _table(names, [row(*item) for item in specifications.items()])


def priors(label: str, model: Components) -> Exhibit:
    """Tabulate the prior or fixed value of each parameter of the model named `label`."""

    def prior(written: Any) -> Any:
        is_prior = isinstance(written, list) and isinstance(written[0], str)
        return f"{written[0]}({_text(written[1:])})" if is_prior else written

    rows = [
        [name, component["kernel"], key, prior(written)]
        for name, component in model.items()
        for key, written in component.items()
        if key != "kernel"
    ]
    return _table(["Component", "Kernel", "Parameter", "Prior"], rows, f"The model is {label}.")
