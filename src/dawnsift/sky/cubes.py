"""Cubes of brightness temperature at several redshifts, from any of the simulators."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from dawnsift.core import cosmology
from dawnsift.core.units import Array, Settings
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
def _universe(settings_json: str, seed: int, twin: int) -> Any:
    settings = json.loads(settings_json)
    box = settings | {"depth_cells": settings["cells"] * settings["chunks"]}
    if settings["physics"] == "toy":
        from dawnsift.sky.toy_bubbles import ToyUniverse

        return ToyUniverse(box, seed, twin)
    from dawnsift.sky.reionisation import Universe

    return Universe(box, seed, twin, full_physics=settings["physics"] == "lightcone")


def simulated_cubes(
    settings: Settings, astrophysics: Settings, seed: int, twin: int = 0
) -> Iterator[tuple[int, Array, float]]:
    """Each cube of one simulation: the index of its redshift, its cells, and its neutral fraction.

    `settings` give the `physics`, the box, the `redshifts`, and the `chunks` to cut at each.
    """
    universe, redshifts = (
        _universe(json.dumps(settings), seed, twin),
        np.array(settings["redshifts"]),
    )
    if settings["physics"] == "lightcone":
        reach = 0.55 * settings["box_mpc"] * np.array([-1, 1])
        ends = cosmology.comoving_distance(np.sort(redshifts)[[0, -1]]) + reach
        *fields, z = universe.lightcone(*cosmology.redshift_at(ends), astrophysics, True)
        cubes = zip(
            *(cubic_chunks(field, np.searchsorted(z, redshifts)) for field in fields), strict=True
        )
        yield from ((index, cube, gas.mean()) for index, (cube, gas) in enumerate(cubes))
        return
    centres = settings["cells"] * np.arange(settings["chunks"]) + settings["cells"] // 2
    for index, z in enumerate(settings["redshifts"]):
        fields = universe.coeval(z, astrophysics, VELOCITIES[settings["physics"]])
        for cube, gas in zip(*(cubic_chunks(field, centres) for field in fields), strict=True):
            yield index, cube, gas.mean()
