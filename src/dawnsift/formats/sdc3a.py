"""A submission to the SKA Science Data Challenge 3a: cylindrical power in K^2 (Mpc/h)^3.

The challenge's cosmology is flat, with H0 = 100 km/s/Mpc and our density of matter.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from dawnsift.core.cosmology import Geometry
from dawnsift.core.units import Array
from dawnsift.formats.atomic import atomic

EDGES_H_MPC = 0.025 + 0.05 * np.arange(11)  # of both axes
BINS = len(EDGES_H_MPC) - 1


def coverage_faults(geometry: Geometry, k_perp: Array, k_par: Array) -> Iterator[str]:
    """Yield a message for each reason why a band cannot fill all of the challenge's bins.

    Parameters
    ----------
    geometry : Geometry
    k_perp : array [2]
        The band's lowest and highest transverse wavenumber, in h/Mpc.
    k_par : array [delay]
        The wavenumbers of its delays, in h/Mpc.
    """
    first, last = EDGES_H_MPC[[0, -2]] + 0.025
    if k_perp[0] > first or k_perp[1] < last:
        low, high = np.array([first, last]) / geometry.k_perp(np.ones(1))
        yield (
            f"data.team: the challenge's bins need baselines from {np.floor(low):g} to "
            f"{np.ceil(high):g} wavelengths. Set cube.min_baseline and cube.max_baseline."
        )
    if not np.histogram(k_par, EDGES_H_MPC)[0].all():
        yield "data.team: the band is too narrow, or its channels too wide, for the challenge's bins."


def write_submission(
    folder: str | Path, team: str, band_mhz: Sequence[float], power: Array, error: Array
) -> None:
    """Write one band's two files for the challenge: its power and the error of that.

    `power` and `error` are [k_par, k_perp], in K^2 (Mpc/h)^3. `band_mhz` holds the band's two ends.
    """
    for suffix, table in {"": power, "_errors": error}.items():
        name = f"{team}_{band_mhz[0]:.1f}MHz-{band_mhz[1]:.1f}MHz{suffix}.data"
        with atomic(Path(folder, name)) as partial:
            np.savetxt(partial, table, fmt="%.6e")
