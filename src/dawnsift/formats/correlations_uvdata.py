"""A user's UVFITS or UVH5 file, through pyuvdata."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from astropy.io import fits
from astropy.utils import data as downloads
from astropy.utils import iers
from pyuvdata import UVData

from dawnsift.coordinates import Direction
from dawnsift.errors import InputError
from dawnsift.formats.correlations import Rows, Window, choose_field
from dawnsift.formats.faults import reading
from dawnsift.units import DAY_S, Array

MOST_ROWS = 10_000_000  # pyuvdata holds every row's time and baseline in memory
NAMES = ("YX", "XY", "YY", "XX", "LR", "RL", "LL", "RR", "", "I", "Q", "U", "V")
CORRELATIONS = dict(enumerate(NAMES, -8))
MJD_ZERO = 2_400_000.5


class UvFile:
    """pyuvdata reverses the files' baselines and conjugates their values, which changes nothing."""

    def __init__(self, path: str | Path, field: str | int | None) -> None:
        self.path, self._kind = path, "uvh5" if h5py.is_hdf5(path) else "uvfits"
        with self._reading():
            if self._kind == "uvh5":
                with h5py.File(path, "r", locking=False) as file:
                    self.rows = int(file["Header/Nblts"][()])
            else:
                with fits.open(path) as hdus:
                    self.rows = int(hdus[0].header["GCOUNT"])
            if self.rows > MOST_ROWS:
                raise InputError(
                    f"{path} has more than {MOST_ROWS:,} rows. Split it in time, or convert it to "
                    "a Measurement Set, which may have any size."
                )
            self._meta = meta = self._load(read_data=False)
        self.unit: str = meta.vis_units
        self.summed: bool = meta.pol_convention == "sum"
        names = [CORRELATIONS[code] for code in meta.polarization_array]
        self.windows = [
            Window(int(number), meta.freq_array[meta.flex_spw_id_array == number], names)
            for number in meta.spw_array
        ]
        used, known = np.unique(meta.phase_center_id_array), meta.phase_center_catalog
        self._field = choose_field({int(n): known[n]["cat_name"] for n in used}, field, path)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """With no network: it would be asked for sidereal times, which are not used."""
        with (
            reading(self.path, "UVFITS or UVH5"),
            warnings.catch_warnings(),
            downloads.conf.set_temp("allow_internet", False),
            iers.conf.set_temp("auto_download", False),
            iers.conf.set_temp("auto_max_age", None),
            iers.conf.set_temp("iers_degraded_accuracy", "ignore"),
        ):
            warnings.simplefilter("ignore")
            warnings.filterwarnings("error", "File may have been truncated")
            yield

    def _load(self, **options: Any) -> Any:
        return UVData.from_file(str(self.path), file_type=self._kind, run_check=False, **options)

    @property
    def centre(self) -> Direction:
        entry = self._meta.phase_center_catalog[self._field]
        if entry["cat_type"] != "sidereal":
            raise InputError(
                f"{self.path} is a drift scan, or follows a moving source ({entry['cat_type']}). "
                "Phase it to a J2000 direction first, as pyuvdata's UVData.phase does."
            )
        if (entry["cat_frame"], entry["cat_epoch"] or 2000) not in [("icrs", 2000), ("fk5", 2000)]:
            raise InputError(
                f"{self.path} has its phase centre in the frame {entry['cat_frame']} "
                f"{entry['cat_epoch']}. Phase it to a J2000 direction first."
            )
        return float(entry["cat_lon"] % (2 * np.pi)), float(entry["cat_lat"])

    def _values(self, rows: Array, channels: Array) -> tuple[Array, Array, Array, Array]:
        """The uvw, data, weights and flags."""
        if self._kind == "uvh5":
            part = self._load(blt_inds=rows, freq_chans=channels)
            weight = part.nsample_array * part.integration_time[:, None, None]
            return part.uvw_array, part.data_array, weight, part.flag_array
        # pyuvdata would load the whole of a UVFITS file to give any part of it.
        with fits.open(self.path, memmap=True) as hdus:
            groups = hdus[0].data.data[rows]
        shape = len(rows), self._meta.Nfreqs, self._meta.Npols, 3
        real, imaginary, weight = np.moveaxis(groups.reshape(shape)[:, channels], -1, 0)
        return self._meta.uvw_array[rows], real - 1j * imaginary, np.abs(weight), weight <= 0

    def read(self, window: Window, rows: slice, channels: slice) -> Rows | None:
        meta = self._meta
        own = rows.start + np.flatnonzero(meta.phase_center_id_array[rows] == self._field)
        if not own.size:
            return None
        chosen = np.flatnonzero(meta.flex_spw_id_array == window.number)[channels]
        with self._reading():
            uvw, *values = self._values(own, chosen)
        time_s = (meta.time_array[own] - MJD_ZERO) * DAY_S
        return Rows(uvw, time_s, meta.ant_1_array[own], meta.ant_2_array[own], *values)
