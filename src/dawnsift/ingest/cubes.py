"""A user's gridded visibilities, ps_eor's or our own, and the last steps of every other way in."""

from dataclasses import replace

import h5py

from dawnsift.cube import VisibilityCube, WeightedCube
from dawnsift.errors import InputError
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.faults import reading
from dawnsift.formats.ps_eor import read_ps_eor
from dawnsift.image import Grid
from dawnsift.ingest import CHANNEL_DIFFERENCES, noise
from dawnsift.ingest.beams import field_beam
from dawnsift.ingest.selection import measured
from dawnsift.spectra.gridding import beam_factors
from dawnsift.units import Array, Settings

BEAM_PIXELS = 64


def own_cube(path: str) -> VisibilityCube | None:
    """The cube, if the file is one of dawnsift's."""
    with reading(path, "an HDF5 cube"):
        with h5py.File(path, "r", locking=False) as file:
            ours = "format" in file.attrs and "ft_cube" not in file
        return read_cube(path) if ours else None


def read_weighted(path: str) -> WeightedCube:
    if (cube := own_cube(path)) is None:
        return read_ps_eor(path)
    axes = cube.freq_hz, cube.u, cube.v, cube.field, cube.centre, cube.window
    return WeightedCube(cube.data, 1 / cube.noise_variance, *axes)


def cube_noise(cube: WeightedCube, setting: str | list[str], name: str) -> Array:
    """The variance, from a `noise` setting that any way in can have: a cube, or its differences."""
    if setting == CHANNEL_DIFFERENCES:
        return noise.from_channel_differences(cube, name)
    return noise.from_cube(cube, read_weighted(setting[0]), setting[0])


def finished(cube: WeightedCube, variance: Array, beam: str | None) -> VisibilityCube:
    size = BEAM_PIXELS if cube.window is None else len(cube.window)
    grid = Grid(size, cube.field / size, cube.centre)
    factors = beam_factors(field_beam(beam, grid, cube.freq_hz), cube.window)
    return VisibilityCube(
        cube.data, variance, cube.freq_hz, cube.u, cube.v, cube.field, **factors, centre=cube.centre
    )


def from_cube(data: Settings, settings: Settings) -> VisibilityCube:
    """By the `data` and `cube` settings. Our own cube keeps its noise and beam, unless they are set."""
    path, own = data["cube"], own_cube(data["cube"])
    if own is None and data["noise"] is None:
        read_ps_eor(path)  # says so first, if the file is not a cube at all
        raise InputError(
            f"{path} does not hold its noise. Set data.noise to a cube of it, such as one of "
            f"Stokes V, or to {CHANNEL_DIFFERENCES}."
        )
    # The cells of our own cubes were chosen when they were made.
    cube = measured(
        read_weighted(path), data, settings | ({"min_sampling": 0} if own else {}), path
    )
    variance = cube_noise(cube, data["noise"], path) if data["noise"] else 1 / cube.weight
    made = finished(cube, variance, data["beam"])
    if own is None or data["beam"]:
        return made
    return replace(
        made, beam_mean_square=own.beam_mean_square, beam_correlation=own.beam_correlation
    )
