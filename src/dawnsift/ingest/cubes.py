"""Reading a user's gridded visibilities, and the last steps that every kind of input shares."""

from dataclasses import replace

import h5py
import numpy as np

from dawnsift.core.cube import VisibilityCube, WeightedCube
from dawnsift.core.image import Grid
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.faults import reading
from dawnsift.formats.ps_eor import read_ps_eor
from dawnsift.ingest import CHANNEL_DIFFERENCES, NIGHT_DIFFERENCES, noise
from dawnsift.ingest.beams import field_beam
from dawnsift.ingest.selection import measured
from dawnsift.settings.data import Night, NoiseHalves
from dawnsift.settings.spectra import CellSelection
from dawnsift.spectra.gridding import beam_factors

BEAM_PIXELS = 64


def own_cube(path: str) -> VisibilityCube | None:
    """Read an HDF5 cube if it is in dawnsift's own format, and otherwise return None."""
    with reading(path, "an HDF5 cube"):
        with h5py.File(path, "r", locking=False) as file:
            ours = "format" in file.attrs and "ft_cube" not in file
        return read_cube(path) if ours else None


def _weighted(cube: VisibilityCube, night: int) -> WeightedCube:
    axes = cube.freq_hz, cube.u, cube.v, cube.field, cube.centre, cube.window, cube.sidereal
    return WeightedCube(cube.night_data[night], 1 / cube.night_variance[night], *axes)


def read_weighted(path: str, night: int = 0) -> WeightedCube:
    """Read a cube in ps_eor's format or in dawnsift's, as values and weights.

    A cube of dawnsift's may hold several nights, of which `night` chooses one.
    """
    cube = own_cube(path)
    return read_ps_eor(path) if cube is None else _weighted(cube, night)


def cube_noise(cube: WeightedCube, data: Night) -> Array:
    """Estimate a cube's noise from the source that `data.noise` names.

    This handles the sources that every kind of input can have: a noise cube, cubes of the even and
    the odd time steps, and differences between channels or between nights.

    Returns
    -------
    array [channel, cell]
        The variance of the real or the imaginary part, in K^2. With no setting it is one over the
        weights. So it is for night differences, which `NightStack.measure_noise` takes later.
    """
    setting = data.noise
    if setting is None or setting == NIGHT_DIFFERENCES:
        return cube.relative_variance
    if setting == CHANNEL_DIFFERENCES:
        return noise.from_channel_differences(cube, data.name)
    if isinstance(setting, NoiseHalves):
        (even,), (odd,) = setting.even, setting.odd
        realised = noise.half_difference(read_weighted(even), read_weighted(odd), odd)
        return noise.from_cube(cube, realised, f"The difference of {even} and {odd}")
    return noise.from_cube(cube, read_weighted(setting[0]), setting[0])


def finished(cube: WeightedCube, variance: Array, data: Night) -> VisibilityCube:
    """Make one night's `VisibilityCube`, by adding its noise and the beam that `data` names.

    `variance` [channel, cell] is that of the real or the imaginary part, in K^2. It is infinite for
    a flagged value.
    """
    size = BEAM_PIXELS if cube.window is None else len(cube.window)
    grid = Grid(size, cube.field / size, cube.centre)
    # Single baselines have had their beam divided out already.
    beam = field_beam(data.beam, grid, cube.freq_hz) if cube.sidereal is None else np.ones(1)
    return VisibilityCube(
        cube.data,
        variance,
        cube.freq_hz,
        cube.u,
        cube.v,
        cube.field,
        **beam_factors(beam, cube.window),
        centre=cube.centre,
        sidereal=cube.sidereal,
        noise_error=noise.noise_error(data.noise),
        dropped=cube.dropped,
    )


def from_cube(data: Night, settings: CellSelection) -> VisibilityCube:
    """Read a night that is given as a cube, and select its channels and cells.

    A cube of dawnsift's keeps its own noise and beam, unless `data` sets others.
    """
    path, own = data.cube, own_cube(data.cube)
    whole = read_ps_eor(path) if own is None else _weighted(own, data.part)
    if own is None and data.noise is None:
        raise InputError(
            f"{path} does not hold its noise. Set data.noise to a cube of it, such as one of "
            f"Stokes V, or to {CHANNEL_DIFFERENCES}."
        )
    # The cells of our own cubes were chosen when they were made.
    cube = measured(whole, data, replace(settings, min_sampling=0) if own else settings, data.name)
    made = finished(cube, cube_noise(cube, data), data)
    if own and data.noise is None:
        made = replace(made, noise_error=own.noise_error)
    if own is None or (data.beam and own.gridded):
        return made
    return replace(
        made, beam_mean_square=own.beam_mean_square, beam_correlation=own.beam_correlation
    )
