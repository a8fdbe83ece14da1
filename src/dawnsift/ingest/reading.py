"""From the `data` settings to the cube that is fitted, whichever way each night comes in."""

from collections.abc import Sequence

import numpy as np

from dawnsift.core.cube import VisibilityCube
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.ingest import BASELINES
from dawnsift.ingest.cubes import from_cube
from dawnsift.ingest.images import Images
from dawnsift.ingest.nights import joined
from dawnsift.settings.data import Night
from dawnsift.settings.spectra import CellSelection


def _night_cube(night: Night, prepared: Sequence[str], settings: CellSelection) -> VisibilityCube:
    if night.visibilities:
        return read_cube(prepared[0])
    return from_cube(night, settings) if night.cube else Images(night).cube(settings)


def fitted_cube(
    nights: Sequence[Night],
    prepared: Sequence[Sequence[str]],
    settings: CellSelection,
    rng: np.random.Generator,
) -> VisibilityCube:
    """Read and join the nights.

    Parameters
    ----------
    nights : sequence of Night
    prepared : sequence of lists of paths
        For each night of visibilities, its working copies if they are not imaged, or else the cube
        that was made from its images. Other nights have none.
    settings : CellSelection
    rng : Generator
        For the draws that fill in single flagged values.
    """
    if nights[0].transform == BASELINES:
        from dawnsift.ingest.baselines import from_baselines

        return joined(list(from_baselines(prepared, nights, settings)), nights, rng)
    pairs = zip(nights, prepared, strict=True)
    return joined([_night_cube(night, own, settings) for night, own in pairs], nights, rng)
