"""A user's UVFITS, UVH5 or MIRIAD file, through pyuvdata."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from astropy.io import fits
from astropy.utils import data as downloads
from astropy.utils import iers
from pyuvdata import UVData

from dawnsift.core.units import DAY_S, EARTH_RAD_S, Array
from dawnsift.errors import InputError
from dawnsift.formats.correlations import SAMPLED_ROWS, Pointing, Rows, Window, choose_field
from dawnsift.formats.faults import reading

MOST_ROWS = 10_000_000  # pyuvdata holds every row's time and baseline in memory
MOST_MIRIAD_BYTES = 2e9
KIND = "UVFITS, UVH5 or MIRIAD"
NAMES = ("YX", "XY", "YY", "XX", "LR", "RL", "LL", "RR", "", "I", "Q", "U", "V")
CORRELATIONS = dict(enumerate(NAMES, -8))
MJD_ZERO = 2_400_000.5


@contextmanager
def offline(path: str | Path, kind: str) -> Iterator[None]:
    """Use pyuvdata with no network, which it would otherwise ask for the latest leap seconds.

    Its warnings are silenced, and its errors are reported as `faults.reading` reports them.
    """
    with (
        reading(path, kind),
        warnings.catch_warnings(),
        downloads.conf.set_temp("allow_internet", False),
        iers.conf.set_temp("auto_download", False),
        iers.conf.set_temp("auto_max_age", None),
        iers.conf.set_temp("iers_degraded_accuracy", "ignore"),
    ):
        warnings.simplefilter("ignore")
        warnings.filterwarnings("error", "File may have been truncated")
        yield


@lru_cache(maxsize=1)
def _whole_miriad(file: "UvFile") -> Any:
    """MIRIAD has no index, so it is read whole. Only the last one stays in memory."""
    if Path(file.path, "visdata").stat().st_size > MOST_MIRIAD_BYTES:
        raise InputError(
            f"{file.path} is larger than {MOST_MIRIAD_BYTES / 1e9:g} GB. Split it in time, or "
            "convert it to UVH5."
        )
    return UVData.from_file(str(file.path), file_type="miriad", run_check=False)


class UvFile:
    """A `VisibilityFile` that reads one field of a UVFITS, UVH5 or MIRIAD file.

    pyuvdata may reverse a file's baselines and conjugate their values. The two changes together
    describe the same sky.
    """

    def __init__(self, path: str | Path, field: str | int | None) -> None:
        self.path = path
        self._kind = "miriad" if Path(path).is_dir() else "uvh5" if h5py.is_hdf5(path) else "uvfits"
        with offline(path, KIND):
            self._meta = meta = self._metadata()
        self.rows: int = meta.Nblts
        self.unit: str = meta.vis_units
        self.pol_convention: str | None = meta.pol_convention
        names = [CORRELATIONS[code] for code in meta.polarization_array]
        self.windows = [
            Window(int(number), meta.freq_array[meta.flex_spw_id_array == number], names)
            for number in meta.spw_array
        ]
        used, known = np.unique(meta.phase_center_id_array), meta.phase_center_catalog
        self._field = choose_field({int(n): known[n]["cat_name"] for n in used}, field, path)

    def _metadata(self) -> Any:
        if self._kind == "miriad":
            return _whole_miriad(self).copy(metadata_only=True)
        if self._kind == "uvh5":
            with h5py.File(self.path, "r", locking=False) as file:
                rows = int(file["Header/Nblts"][()])
        else:
            with fits.open(self.path) as hdus:
                rows = int(hdus[0].header["GCOUNT"])
        if rows > MOST_ROWS:
            raise InputError(
                f"{self.path} has more than {MOST_ROWS:,} rows. Split it in time, or convert it to "
                "a Measurement Set, which may have any size."
            )
        return self._load(read_data=False)

    def _load(self, **options: Any) -> Any:
        return UVData.from_file(str(self.path), file_type=self._kind, run_check=False, **options)

    @property
    def pointing(self) -> Pointing:
        meta = self._meta
        entry = meta.phase_center_catalog[self._field]
        if entry["cat_type"] in ("unprojected", "driftscan"):
            row = np.argmax(meta.phase_center_id_array == self._field)
            turned = EARTH_RAD_S * (meta.time_array[row] - MJD_ZERO) * DAY_S
            ra, dec = meta.phase_center_app_ra[row] - turned, meta.phase_center_app_dec[row]
            phased = entry["cat_type"] == "driftscan"
            return Pointing((float(ra % (2 * np.pi)), float(dec)), True, phased)
        if entry["cat_type"] != "sidereal":
            raise InputError(
                f"{self.path} follows a moving source ({entry['cat_type']}). Phase it to a J2000 "
                "direction first, as pyuvdata's UVData.phase does."
            )
        if (entry["cat_frame"], entry["cat_epoch"] or 2000) not in [("icrs", 2000), ("fk5", 2000)]:
            raise InputError(
                f"{self.path} has its phase centre in the frame {entry['cat_frame']} "
                f"{entry['cat_epoch']}. Phase it to a J2000 direction first."
            )
        return Pointing((float(entry["cat_lon"] % (2 * np.pi)), float(entry["cat_lat"])))

    def sampled_uvw(self) -> Array:
        return np.random.default_rng(0).permutation(self._meta.uvw_array)[:SAMPLED_ROWS]

    def _values(self, rows: Array, channels: Array) -> tuple[Array, Array, Array, Array]:
        """The uvw, data, weights and flags."""
        uvw, seconds = self._meta.uvw_array[rows], self._meta.integration_time[rows, None, None]
        if self._kind == "miriad":
            whole, own = _whole_miriad(self), np.ix_(rows, channels)
            weight = whole.nsample_array[own] * seconds
            return uvw, whole.data_array[own], weight, whole.flag_array[own]
        if self._kind == "uvh5":
            part = self._load(blt_inds=rows, freq_chans=channels)
            return part.uvw_array, part.data_array, part.nsample_array * seconds, part.flag_array
        # pyuvdata would load the whole of a UVFITS file to give any part of it.
        with fits.open(self.path, memmap=True) as hdus:
            groups = hdus[0].data.data[rows]
        shape = len(rows), self._meta.Nfreqs, self._meta.Npols, 3
        real, imaginary, weight = np.moveaxis(groups.reshape(shape)[:, channels], -1, 0)
        return uvw, real - 1j * imaginary, np.abs(weight), weight <= 0

    def read(self, window: Window, rows: slice, channels: slice) -> Rows | None:
        meta = self._meta
        own = rows.start + np.flatnonzero(meta.phase_center_id_array[rows] == self._field)
        if not own.size:
            return None
        chosen = np.flatnonzero(meta.flex_spw_id_array == window.number)[channels]
        with offline(self.path, KIND):
            uvw, *values = self._values(own, chosen)
        time_s = (meta.time_array[own] - MJD_ZERO) * DAY_S
        return Rows(uvw, time_s, meta.ant_1_array[own], meta.ant_2_array[own], *values)
