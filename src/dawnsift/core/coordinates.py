"""Directions on the sky. Angles are in radians; l points east and m north."""

import numpy as np

from dawnsift.core.units import Array

type Direction = tuple[float, float]


def local_axes(longitude: Array | float, latitude: Array | float) -> Array:
    """The unit vectors towards the east, the north and outwards, at a point of a sphere.

    Parameters
    ----------
    longitude, latitude : array [...] or float
        In radians. They are broadcast against each other.

    Returns
    -------
    array [..., 3, 3]
        The rows are east, north and outwards, and the columns are x, y and z.
    """
    lon, lat = np.broadcast_arrays(longitude, latitude)
    east = [-np.sin(lon), np.cos(lon), np.zeros(lon.shape)]
    north = [-np.sin(lat) * np.cos(lon), -np.sin(lat) * np.sin(lon), np.cos(lat)]
    outward = [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
    return np.moveaxis(np.array([east, north, outward]), (0, 1), (-2, -1))


def to_lmn(ra: Array, dec: Array, centre: Direction) -> Array:
    """The direction cosines [..., 3] about a phase centre of `ra` and `dec` [...] in radians."""
    return local_axes(ra, dec)[..., 2, :] @ local_axes(*centre).T


def complete_lmn(l: Array, m: Array) -> Array:
    """The direction cosines (l, m, n) as [..., 3], given l and m [...]. The new n is positive."""
    return np.stack([l, m, np.sqrt(1 - l**2 - m**2)], axis=-1)


def to_radec(l: Array, m: Array, centre: Direction) -> tuple[Array, Array]:
    """The right ascension and declination [...] in radians of direction cosines [...]."""
    x, y, z = np.moveaxis(complete_lmn(l, m) @ local_axes(*centre), -1, 0)
    return np.arctan2(y, x) % (2 * np.pi), np.arctan2(z, np.hypot(x, y))


def tangent_projection(ra: Array, dec: Array, centre: Direction) -> Array:
    """Matrices [..., 2, 2] that take small (east, north) offsets at a source to offsets in (l, m).

    `ra` and `dec` [...] are the sources' positions. They and the offsets are in radians.
    """
    return local_axes(*centre)[:2] @ np.swapaxes(local_axes(ra, dec)[..., :2, :], -1, -2)


def separation(first: Direction, second: Direction) -> float:
    """The chord between two directions. If they are close, it is their separation in radians."""
    return float(np.linalg.norm(local_axes(*first)[2] - local_axes(*second)[2]))
