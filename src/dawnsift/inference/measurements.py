"""21-cm power spectra to fit: a user's table, or what the GPR chain recovered."""

import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import ndtri

from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.core.cube import VisibilityCube
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.records import read_arrays, write_arrays
from dawnsift.formats.text_table import read_table
from dawnsift.gpr.summary import Conclusion
from dawnsift.settings.spectra import SpectrumSettings
from dawnsift.spectra.power import DelayTransform, inverse_variance, spherical_bins

COLUMNS = {
    "z": "z|redshift",
    "k": "k(_.*)?",
    "delta2": "delta_?(2|sq)(_mk_?2)?",
    "sigma": "(sigma|error)(_mk_?2)?",
}
K_UNITS = {r"k_h_?c?mpc(_1)?": 1, r"k_(1_|per_)?c?mpc(_1)?": 0}  # and the power of h in each
WANTED = "the columns z, k_mpc or k_h_mpc, delta2 and sigma"


@dataclass(frozen=True)
class Measurements:
    """Measurements of the spherical 21-cm power spectrum, or upper limits on it.

    Attributes
    ----------
    z : array [datum]
    k : array [datum]
        In 1/Mpc.
    delta2 : array [datum]
        In mK^2.
    covariance : array [datum, datum]
        In mK^4.
    is_limit : bool array [datum]
        Which data are upper limits.
    window : array [datum, datum]
        The matrix that a model is multiplied by, before it is compared with the data.
    cells : array [row, 4]
        The modes that the data average over, if known. A row holds the datum's number, k_perp and
        k_par in 1/Mpc, and the weight on Delta^2 there.
    """

    z: Array
    k: Array
    delta2: Array
    covariance: Array
    is_limit: Array  # an upper limit: the data may hold more than the signal, but not less
    window: Array  # [datum, datum], which is applied to the model
    # If the data's own modes are known: rows of (datum, k_perp, k_par, weight on Delta^2 there).
    cells: Array = field(default_factory=lambda: np.empty((0, 4)))

    def through_window(self) -> Self:
        """Apply the window to mock data. Real data have already been through theirs."""
        return replace(self, delta2=self.window @ self.delta2)

    def write(self, path: str | Path) -> None:
        """Store the measurements as an `.npz` file."""
        write_arrays(path, "measurements", asdict(self))

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read measurements that `write` stored."""
        return cls(**read_arrays(path, "measurements"))


def _column(role: str, names: list[str]) -> str | None:
    return next((name for name in names if re.fullmatch(COLUMNS[role], name)), None)


def read_measurements(path: str | Path, h: float = PLANCK_2018.h) -> Measurements:
    """Read a user's text table of 21-cm power spectrum measurements.

    Parameters
    ----------
    path : str or Path
        The table has the columns `z`, `k_mpc` (1/Mpc) or `k_h_mpc` (h/Mpc), and `delta2` and
        `sigma` in mK^2. An optional column `upper_limit` holds 1 and 0, or yes and no.
    h : float, optional
        The Hubble parameter that converts h/Mpc to 1/Mpc.

    Returns
    -------
    Measurements
        With independent errors, and the identity as their window.

    Raises
    ------
    InputError
        If a column is missing, or a row is not valid.
    """
    table = read_table(path, lambda names: all(_column(role, names) for role in COLUMNS), WANTED)
    names = [str(_column(role, table.names)) for role in COLUMNS]
    z, k, delta2, sigma = values = np.array([table.numbers(name) for name in names])
    power = next(
        (each for pattern, each in K_UNITS.items() if re.fullmatch(pattern, names[1])), None
    )
    if power is None:
        raise InputError(
            f"{path} must state the unit of k: name its column k_mpc (1/Mpc) or k_h_mpc (h/Mpc)."
        )
    for name in table.names:
        if "limit" in name and name != "upper_limit":
            raise InputError(
                f"{path}: the column that marks upper limits must be named upper_limit, not {name}."
            )
    if not table.lines:
        raise InputError(f"{path} has no rows.")
    for line, good in zip(
        table.lines, np.isfinite(values).all(0) & (values[[0, 1, 3]] > 0).all(0), strict=True
    ):
        if not good:
            raise InputError(
                f"{path}, line {line}: each row needs all four numbers, with z, k and sigma positive."
            )
    limits = table.flags("upper_limit") if "upper_limit" in table.names else np.zeros(len(z), bool)
    return Measurements(z, k * h**power, delta2, np.diag(sigma**2), limits, np.eye(len(z)))


def read_window(path: str | Path, size: int) -> Array:
    """Read a window matrix from a `.npy` file, and check that it is finite and [size, size]."""
    try:
        window = np.load(path, allow_pickle=False).astype(float)
    except (OSError, EOFError, ValueError, AttributeError) as error:
        raise InputError(
            f"inference.window: {path} is not a matrix in a .npy file: {error}"
        ) from None
    if window.shape != (size, size) or not np.isfinite(window).all():
        raise InputError(
            f"inference.window: {path} is {window.shape}, but must be finite and {size} by {size}."
        )
    return window


def from_gpr(
    summary: Conclusion, cube: VisibilityCube, settings: SpectrumSettings, k_max_h_mpc: float
) -> Measurements:
    """Turn the result of the Gaussian-process regression into data for the inference.

    The data list the modes that the `spectrum` settings used, in the k bins that end at or below
    `k_max_h_mpc`. Without a detection they are upper limits, each placed so that a model at the
    limit is rejected with 95% confidence.
    """
    spectrum = summary.leading.spectrum
    delta2, covariance = spectrum.delta2_mk2, spectrum.covariance_mk4
    if not summary.detection:
        covariance = np.diag(np.diag(covariance))
        limits = summary.upper_limits.upper_limit_95
        delta2 = limits - ndtri(0.95) * np.sqrt(np.diag(covariance))
    transform, edges = DelayTransform(cube, settings.taper), settings.k_edges
    shells = spherical_bins(transform, edges, inverse_variance(cube))
    kept = edges[np.digitize(shells.k, edges)] <= k_max_h_mpc
    kept &= np.isfinite(delta2)
    if not kept.any():
        raise InputError("The GPR chain has no spectrum or limit below inference.k_max_h_mpc.")
    datum, delay, cell = np.nonzero(shells.weights[kept])
    k_perp, k_par = transform.k_perp[cell], transform.k_par[delay]
    weight = shells.weights[kept][datum, delay, cell] * 2 * np.pi**2 / np.hypot(k_perp, k_par) ** 3
    count, z = int(kept.sum()), cube.redshift
    return Measurements(
        np.full(count, z),
        shells.k[kept] * cube.cosmology.h,
        delta2[kept],
        covariance[np.ix_(kept, kept)],
        np.full(count, not summary.detection),
        np.eye(count),
        np.c_[datum, k_perp * cube.cosmology.h, k_par * cube.cosmology.h, weight],
    )
