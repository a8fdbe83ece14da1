"""A user's brightness cube as the 21-cm signal, centred on the field and repeated beyond it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dawnsift.core.cosmology import redshift
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.faults import reading
from dawnsift.settings.sky import Box

MOST_CELLS = 2**28  # of a .npy file, which is held in memory
SPLINE_POINTS = 4


def _is_box(path: str) -> bool:
    return path.lower().endswith(".npy")


def _box(path: str, box_mpc: float) -> tuple[Array, Array]:
    """Cubic cells [y, x, slice] in mK, and each slice's distance from the middle one."""
    with reading(path, "a NumPy array"):
        cells = np.load(Path(path).expanduser(), mmap_mode="r", allow_pickle=False)
    square = cells.ndim == 3 and cells.shape[0] == cells.shape[1] and cells.dtype.kind in "fiu"
    if not square or min(cells.shape) < SPLINE_POINTS or cells.size > MOST_CELLS:
        raise InputError(
            f"{path} must hold at most {MOST_CELLS:,} real numbers as [y, x, line of sight], with "
            f"y and x of one length. It has {cells.dtype} of the shape {cells.shape}."
        )
    return cells, (np.arange(cells.shape[2]) - (cells.shape[2] - 1) / 2) * box_mpc / len(cells)


def signal_faults(path: str, freq: Array, field_deg: float, box: Box) -> Iterator[str]:
    """Yield a sentence for each reason why a user's cube cannot serve as the 21-cm signal.

    The cube must be a temperature, and must cover the field and the channels `freq`, in Hz.
    """
    field = np.radians(field_deg)
    if _is_box(path):
        wanted = box.cosmology.comoving_distance(redshift(freq[[-1, 0]]))
        held = wanted.mean() + _box(path, box.box_mpc)[1]
        side, unit = box.box_mpc / wanted[1], "Mpc"
    else:
        from dawnsift.formats.fits_cube import FitsCube

        cube = FitsCube(Path(path).expanduser())
        if cube.unit[0] != "K":
            yield f"sky.signal: {path} is in {cube.unit[0]}, but a brightness cube is in K or mK."
        side, held, unit = cube.grid.size * cube.grid.pixel, cube.freq_hz / 1e6, "MHz"
        wanted = freq[[0, -1]] / 1e6
    slack = np.ptp(held) / len(held) / 2
    if (
        len(held) < SPLINE_POINTS
        or wanted[0] < held.min() - slack
        or wanted[1] > held.max() + slack
    ):
        yield (
            f"sky.signal: {path} has {len(held)} slices from {held.min():.6g} to {held.max():.6g} "
            f"{unit}, but the band needs {SPLINE_POINTS} or more from {wanted[0]:.6g} to {wanted[1]:.6g}."
        )
    if side < 0.999 * field:
        yield f"sky.signal: {path} spans {np.degrees(side):.3g} degrees, less than cube.field_deg."


def _from_fits(path: str, grid: Grid, freq_hz: Array) -> Array:
    from dawnsift.formats.fits_cube import FitsCube
    from dawnsift.sky.resample import channel_means, resample_plane

    cube, width = FitsCube(path), freq_hz[1] - freq_hz[0]
    order = np.argsort(cube.freq_hz)
    low, high = np.searchsorted(cube.freq_hz[order], freq_hz[[0, -1]] + [-width, width])
    near = order[max(0, low - SPLINE_POINTS) : high + SPLINE_POINTS]
    size, side = cube.grid.size, cube.grid.size * cube.grid.pixel
    planes = [resample_plane(cube.square(n, size), side, grid.pixel, grid.size) for n in near]
    cells = _finite(np.stack(planes, axis=2), path)
    return np.moveaxis(channel_means(cells, cube.freq_hz[near], width)(freq_hz), 2, 0)


def _finite(cells: Array, path: str) -> Array:
    if not np.isfinite(cells).all():
        raise InputError(f"{path} holds values that are not finite numbers.")
    return cells


def read_signal(path: str, box: Box, grid: Grid, freq_hz: Array, inner_radius: float) -> ImageCube:
    """Read a user's 21-cm signal, and resample it onto the telescope's pixels and channels.

    Parameters
    ----------
    path : str
        A FITS cube, or a `.npy` file of comoving cells [y, x, slice] in mK.
    box : Box
        The width and the cosmology of a `.npy` cube.
    grid : Grid
    freq_hz : array [channel]
    inner_radius : float
        In radians. The sky is zero further than this from the centre.

    Returns
    -------
    ImageCube
        [channel, y, x] in K.
    """
    if not _is_box(path):
        return ImageCube(
            _from_fits(path, grid, freq_hz) * grid.within(inner_radius), freq_hz, grid, "K"
        )
    from dawnsift.sky.lightcone import channel_distances, observed_sky

    cells, depths = _box(path, box.box_mpc)
    distances = depths + channel_distances(freq_hz[[0, -1]], box.cosmology).mean()
    cells = _finite(np.asarray(cells, np.float32), path)
    return observed_sky(cells, distances, box.box_mpc, box.cosmology, grid, freq_hz, inner_radius)
