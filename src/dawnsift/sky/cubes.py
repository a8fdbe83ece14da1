"""Cubes of brightness temperature at several redshifts, from any of the simulators."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from dawnsift.core.units import Array
from dawnsift.settings.sky import CubeSeries
from dawnsift.spectra.cylindrical import cubic_chunks

# What each kind of `physics` does with peculiar velocities.
VELOCITIES = {
    "lightcone": "all",
    "coeval": "all",
    "toy": "all",
    "gradient": "gradient",
    "real_space": "none",
}


@lru_cache(maxsize=1)  # so that models on the same initial conditions share them
def _universe(settings: CubeSeries, seed: int, paired_sign: int) -> Any:
    if settings.physics == "toy":
        from dawnsift.sky.toy_bubbles import ToyUniverse

        return ToyUniverse(settings.box, seed, paired_sign)
    from dawnsift.sky.reionisation import Universe

    return Universe(settings.box, seed, paired_sign, full_physics=settings.physics == "lightcone")


def simulated_cubes(
    settings: CubeSeries, astrophysics: Mapping[str, float], seed: int, paired_sign: int = 0
) -> Iterator[tuple[int, Array, float]]:
    """Run one simulation, and yield its cubes of brightness temperature.

    Parameters
    ----------
    settings : CubeSeries
        The box, the redshifts and the physics.
    astrophysics : mapping
        Values by the names in `reionisation.PARAMETERS`.
    seed : int
        It chooses the initial conditions.
    paired_sign : int, optional
        0 for ordinary initial conditions, and +1 or -1 for those of a fixed-and-paired couple.

    Yields
    ------
    index : int
        The place of the cube's redshift in `settings.redshifts`. Several cubes may share one.
    cube : array [y, x, slice]
        In mK, with the line of sight last.
    neutral_fraction : float
        The mean over the cube.
    """
    universe, redshifts = _universe(settings, seed, paired_sign), np.array(settings.redshifts)
    if settings.physics == "lightcone":
        reach = 0.55 * settings.box_mpc * np.array([-1, 1])
        ends = settings.cosmology.comoving_distance(np.sort(redshifts)[[0, -1]]) + reach
        *fields, z = universe.lightcone(*settings.cosmology.redshift_at(ends), astrophysics, True)
        cubes = zip(
            *(cubic_chunks(field, np.searchsorted(z, redshifts)) for field in fields), strict=True
        )
        yield from ((index, cube, gas.mean()) for index, (cube, gas) in enumerate(cubes))
        return
    centres = settings.cells * np.arange(settings.chunks) + settings.cells // 2
    for index, z in enumerate(settings.redshifts):
        fields = universe.coeval(z, astrophysics, VELOCITIES[settings.physics])
        for cube, gas in zip(*(cubic_chunks(field, centres) for field in fields), strict=True):
            yield index, cube, gas.mean()
