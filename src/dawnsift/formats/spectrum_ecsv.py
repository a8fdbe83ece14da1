"""Spectra as ECSV tables with units. Those hold no h: lengths are in Mpc, at the run's own H0."""

from pathlib import Path

import numpy as np
from astropy.table import Table

from dawnsift.core.units import Array
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic
from dawnsift.formats.stored import Stored

POWERS = ("delta2_mk2", "noise_mk2", "free_", "lower_", "upper_", "model_limit", "thermal_limit")
CROSS_NIGHT = ("cross_night_delta2_mk2", "cross_night_sigma_mk2")


def _write(
    path: str | Path, columns: dict[str, tuple[Array, str]], redshift: float, h: float
) -> None:
    table = Table(
        {name: values for name, (values, _) in columns.items()},
        units={name: unit for name, (_, unit) in columns.items() if unit},
        meta={"format": versions.stamp("table"), "redshift": round(redshift, 4), "h": h},
    )
    with atomic(path) as partial:
        table.write(partial, format="ascii.ecsv")


def write_spherical(path: str | Path, result: Stored, redshift: float, h: float) -> None:
    """Write the spherical spectrum of a cube, or that of a model with its intervals and limits."""
    spectrum = result.arrays()
    columns = {"k": (spectrum["k_h_mpc"] * h, "1/Mpc"), "k_h_mpc": (spectrum["k_h_mpc"], "")}
    for name, values in spectrum.items():
        if name.startswith(POWERS) or name in CROSS_NIGHT:
            columns[name.removesuffix("_mk2")] = values, "mK2"
    if "measured" in spectrum:  # a model's, and not the data's own
        columns["measured"], columns["window"] = (
            (spectrum["measured"], ""),
            (spectrum["window"], ""),
        )
        columns["covariance"] = spectrum["covariance_mk4"], "mK4"
    _write(path, columns, redshift, h)


def write_cylindrical(path: str | Path, result: Stored, redshift: float, h: float) -> None:
    """Write the cylindrical spectrum of a cube, with a row for each bin."""
    spectra = result.arrays()
    k_par, k_perp = np.meshgrid(spectra["k_par_h_mpc"], spectra["k_perp_h_mpc"])
    columns = {
        "k_perp": (k_perp.ravel() * h, "1/Mpc"),
        "k_par": (k_par.ravel() * h, "1/Mpc"),
        "power": (spectra["power_mk2_mpc3_h3"].ravel() / h**3, "mK2 Mpc3"),
    }
    _write(path, columns, redshift, h)
