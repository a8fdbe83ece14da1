"""Measurement Sets of Stokes I, written a time sample at a time and read in chunks of rows."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from casacore import tables

from dawnsift.core.coordinates import Direction
from dawnsift.core.observation import Observation
from dawnsift.core.units import DAY_S, Array
from dawnsift.formats import versions
from dawnsift.formats.atomic import atomic

STOKES_I = 1
TOPOCENTRIC = 5
TILE_VALUES = 2**15


@contextmanager
def open_table(path: str | Path, subtable: str = "") -> Iterator[Any]:
    """Open a Measurement Set or one of its subtables for reading.

    No locks are taken, because they fail on some cluster file systems.
    """
    with tables.table(str(Path(path) / subtable), ack=False, lockoptions="usernoread") as table:
        yield table


def _fill(path: Path, subtable: str, rows: int = 1, **columns: Any) -> None:
    with tables.table(str(path / subtable), readonly=False, ack=False) as table:
        table.addrows(rows)
        for name, values in columns.items():
            table.putcol(name, values if isinstance(values, list) else np.asarray(values))


def _describe(path: Path, observation: Observation) -> None:
    telescope, freq = observation.telescope, observation.freq_hz
    count = len(telescope.stations)
    names = [f"s{number:04d}" for number in range(count)]
    widths = np.full((1, len(freq)), observation.channel_hz)
    direction = np.array([[observation.centre]])
    start = observation.start_mjd * DAY_S
    _fill(
        path,
        "ANTENNA",
        count,
        NAME=names,
        STATION=names,
        MOUNT=["FIXED"] * count,
        POSITION=telescope.site_ecef + telescope.offsets_ecef,
        DISH_DIAMETER=np.full(count, 2 * np.hypot(*telescope.antennas.T).max()),
    )
    _fill(
        path,
        "SPECTRAL_WINDOW",
        NUM_CHAN=np.array([len(freq)]),
        CHAN_FREQ=freq[None],
        CHAN_WIDTH=widths,
        EFFECTIVE_BW=widths,
        RESOLUTION=widths,
        REF_FREQUENCY=freq[:1],
        TOTAL_BANDWIDTH=widths.sum(axis=1),
        MEAS_FREQ_REF=np.array([TOPOCENTRIC]),
    )
    _fill(path, "FIELD", PHASE_DIR=direction, DELAY_DIR=direction, REFERENCE_DIR=direction)
    _fill(
        path,
        "POLARIZATION",
        NUM_CORR=np.array([1]),
        CORR_TYPE=np.array([[STOKES_I]]),
        CORR_PRODUCT=np.zeros((1, 2, 1), int),
    )
    _fill(path, "DATA_DESCRIPTION")
    _fill(
        path,
        "OBSERVATION",
        TELESCOPE_NAME=["SKA-Low"],
        TIME_RANGE=np.array([[start, start + observation.length_s]]),
    )


def _create(path: Path, channels: int) -> Any:
    columns = {"DATA": (0j, "complex"), "FLAG": (False, "boolean")}
    description = tables.maketabdesc(
        [
            tables.makearrcoldesc(
                name,
                value,
                shape=[channels, 1],
                valuetype=kind,
                options=4,
                datamanagertype="TiledColumnStMan",
                datamanagergroup=f"Tiled{name}",
            )
            for name, (value, kind) in columns.items()
        ]
    )
    tile = {"DEFAULTTILESHAPE": [1, channels, max(1, TILE_VALUES // channels)]}
    managers = tables.makedminfo(description, {f"Tiled{name}": tile for name in columns})
    return tables.default_ms(str(path), description, managers)


def write_ms(path: str | Path, observation: Observation, samples: Iterable[Array]) -> None:
    """Write an observation's Stokes I visibilities as a Measurement Set.

    A row's weight is the number of time samples that it represents.

    Parameters
    ----------
    path : str or Path
    observation : Observation
    samples : iterable of complex arrays [channel, baseline]
        In Jy, one for each of `observation.times_mjd`.
    """
    first, second = observation.baselines
    rows, channels = len(first), len(observation.freq_hz)
    constant = {
        "ANTENNA1": first,
        "ANTENNA2": second,
        "FLAG": np.zeros((rows, channels, 1), bool),
    }
    with atomic(path) as partial:
        with _create(partial, channels) as table:
            table.putkeyword("FORMAT", versions.stamp("visibilities"))
            for mjd, weight, vis in zip(
                observation.times_mjd, observation.weights, samples, strict=True
            ):
                start, time = table.nrows(), np.full(rows, mjd * DAY_S)
                data = np.ascontiguousarray(vis.T, np.complex64)[..., None]
                seconds = np.full(rows, weight * observation.sample_s)
                varying = {
                    "UVW": observation.uvw(mjd),
                    "TIME": time,
                    "TIME_CENTROID": time,
                    "INTERVAL": seconds,
                    "EXPOSURE": seconds,
                    "WEIGHT": np.full((rows, 1), weight, np.float32),
                    "SIGMA": np.full((rows, 1), weight**-0.5, np.float32),
                }
                table.addrows(rows)
                for name, values in {**constant, **varying, "DATA": data}.items():
                    table.putcol(name, values, start, rows)
        _describe(partial, observation)


def replace_data(path: Path, start: int, vis: Array) -> None:
    """Overwrite DATA from row `start` on with `vis` [channel, row] in Jy, in a set of our own."""
    with tables.table(str(path), readonly=False, ack=False) as table:
        table.putcol("DATA", np.ascontiguousarray(vis.T)[..., None], start, vis.shape[1])


def read_axes(path: str | Path) -> tuple[Array, Direction, int]:
    """Read the frequencies [channel] in Hz, the phase centre in radians, and the number of rows."""
    with (
        open_table(path) as main,
        open_table(path, "SPECTRAL_WINDOW") as window,
        open_table(path, "FIELD") as field,
    ):
        ra, dec = field.getcell("PHASE_DIR", 0)[0]
        return window.getcell("CHAN_FREQ", 0), (float(ra), float(dec)), main.nrows()


def read_rows(path: str | Path, column: str, start: int, count: int) -> Array:
    """Read `count` rows of a column, from row `start` on, as [row, ...].

    Read a large column in parts: reading it all at once is known to return zeros.
    """
    with open_table(path) as table:
        return np.asarray(table.getcol(column, start, count))


def read_data(path: str | Path, start: int, into: Array) -> None:
    """Fill `into` [row, channel] with DATA from row `start` on, in a set of one correlation.

    This is far faster than `read_rows`.
    """
    with open_table(path) as table:
        table.getcolnp("DATA", into.reshape(*into.shape, 1), start, len(into))
