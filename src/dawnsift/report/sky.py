"""The telescope, and images of the sky: Figures 1 to 6 of Liu et al."""

import numpy as np
from astropy.table import Table
from matplotlib.colors import AsinhNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.ticker import StrMethodFormatter

from dawnsift.core.image import ImageCube
from dawnsift.core.units import Array
from dawnsift.report.exhibit import Exhibit, stack
from dawnsift.report.style import legend_above

CORE_M = 600


def layout(stations: Array, in_track: Array, antennas: Array) -> Exhibit:
    """Plot the array, its core, and the antennas of one station (Figure 1).

    Parameters
    ----------
    stations : array [station, coordinate]
        The positions of the snapshot's stations in metres, starting with east and north.
    in_track : array [station, coordinate]
        Those rows of `stations` that the long track uses too.
    antennas : array [antenna, coordinate]
        The positions within a station, in the same form.
    """
    used = (stations[:, None] == in_track).all(axis=2).any(axis=1)
    figure = Figure((10.5, 4))
    whole, core, station = figure.subplots(1, 3)
    groups = (
        (~used, "#E69F00", f"{(~used).sum()} stations in the snapshot alone"),
        (used, "#0072B2", f"{used.sum()} stations in the track too"),
    )
    for chosen, colour, label in groups:
        if chosen.any():
            whole.plot(*stations[chosen, :2].T / 1e3, "o", ms=2.5, mew=0, c=colour, label=label)
            core.plot(*stations[chosen, :2].T, "o", ms=4, mew=0, c=colour)
    station.plot(*antennas[:, :2].T, "x", ms=4, c="0.2")
    reach = 1.06e-3 * np.abs(stations[:, :2]).max()
    whole.set(title="The array", xlim=(-reach, reach), ylim=(-reach, reach))
    core.set(title="Its core", xlim=(-CORE_M, CORE_M), ylim=(-CORE_M, CORE_M))
    station.set_title(f"The {len(antennas)} antennas of a station")
    for axes, unit in ((whole, "km"), (core, "m"), (station, "m")):
        axes.set(xlabel=f"east [{unit}]", ylabel=f"north [{unit}]", aspect="equal")
    legend_above(figure, whole)
    parts = (("station", stations, used), ("antenna", antennas, True))
    table = stack(
        {"kind": kind, "east_m": each[:, 0], "north_m": each[:, 1], "in_track": flag}
        for kind, each, flag in parts
    )
    return Exhibit(table, figure)


def sky_image(
    image: ImageCube,
    title: str,
    inner_radius: float | None = None,
    field_deg: float = np.inf,
    peaked: bool = False,
) -> Exhibit:
    """Plot the first channel of an image cube, in mJy/beam.

    Parameters
    ----------
    image : ImageCube
        Its pixels are in Jy/beam.
    title : str
        The channel's frequency is added to it.
    inner_radius : float, optional
        The radius of a dashed circle that marks the inner sky, in radians.
    field_deg : float
        The side of the square that the image is cropped to.
    peaked : bool
        Whether to compress the colour scale, for an image of bright sources.
    """
    kept = np.abs(np.degrees(image.grid.offsets)) <= field_deg / 2 + 1e-9
    north, pixels = np.degrees(image.grid.offsets[kept]), 1e3 * image.data[0][np.ix_(kept, kept)]
    low, high = north[[0, -1]] + np.degrees(image.grid.pixel) * np.array([-0.5, 0.5])
    reach = np.percentile(np.abs(pixels), 99.9)
    knee = np.percentile(np.abs(pixels), 90) or 1.0  # a sky may have no sources
    figure = Figure((5.6, 4.8))
    axes = figure.subplots()
    shown = axes.imshow(
        pixels,
        origin="lower",
        extent=(-low, -high, low, high),
        norm=AsinhNorm(knee, -knee / 2, pixels.max()) if peaked else Normalize(-reach, reach),
        cmap="inferno" if peaked else "RdBu_r",
        interpolation="none",
    )
    if inner_radius:
        radius, colour = np.degrees(np.sin(inner_radius)), "0.8" if peaked else "0.3"
        axes.add_artist(Circle((0, 0), radius, fill=False, ls="--", lw=0.7, color=colour))
    axes.set(xlabel="east of the phase centre [deg]", ylabel="north of the phase centre [deg]")
    axes.set_title(f"{title}, {image.freq_hz[0] / 1e6:g} MHz")
    bar = figure.colorbar(
        shown,
        label="brightness [mJy/beam]",
        format=StrMethodFormatter("{x:g}"),
        extend="min" if peaked else "both",
    )
    if peaked:
        bar.set_ticks([t for t in bar.get_ticks() if t == 0 or knee / 2 < t <= pixels.max()])
    columns = {"north_deg": north, "brightness_mjy_beam": pixels.astype(np.float32)}
    return Exhibit(Table(columns, meta={"east_deg": (-north).round(6).tolist()}), figure)
