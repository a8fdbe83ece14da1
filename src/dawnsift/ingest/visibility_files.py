"""Opening a user's visibilities, saying what they hold, and copying out their Stokes I."""

from functools import cache
from pathlib import Path

import numpy as np

from dawnsift.core.progress import track
from dawnsift.core.units import DAY_S
from dawnsift.errors import InputError, ProgramError
from dawnsift.formats import stokes_hdf5
from dawnsift.formats.correlations import VisibilityFile, blocks, stokes, terms
from dawnsift.ingest import STOKES_V, channels
from dawnsift.settings.data import Night

ARCHIVES = (".tar", ".gz", ".tgz", ".zip")
SAMPLED_BLOCKS = 8  # of a file, for its summary
UNCALIBRATED = "uncalib"  # pyuvdata's word for it


@cache
def open_file(
    path: str,
    column: str | None = None,
    field: str | int | None = None,
    pol_convention: str | None = None,
) -> VisibilityFile:
    """Open a Measurement Set, or a UVFITS, UVH5 or MIRIAD file. The reader is cached.

    `column`, `field` and `pol_convention` are the `data` settings of those names.
    """
    file = _reader(path, column, field)
    if pol_convention and file.pol_convention not in (None, pol_convention):
        raise InputError(
            f"{path} has the pol_convention {file.pol_convention}, but data.pol_convention is "
            f"{pol_convention}. That setting is for files that do not say."
        )
    file.pol_convention = file.pol_convention or pol_convention
    return file


def _reader(path: str, column: str | None, field: str | int | None) -> VisibilityFile:
    if path.lower().endswith(ARCHIVES):
        raise InputError(f"{path} is an archive. Unpack it first.")
    try:
        if Path(path).is_dir() and not Path(path, "visdata").exists():  # which MIRIAD has
            from dawnsift.formats.correlations_ms import MeasurementSet

            return MeasurementSet(path, column, field)
        from dawnsift.formats.correlations_uvdata import UvFile

        return UvFile(path, field)
    except ModuleNotFoundError as error:
        raise ProgramError(
            f"Reading {path} needs {error.name}. Install it with `pip install 'dawnsift[radio]'`."
        ) from None


def files_of(data: Night) -> list[VisibilityFile]:
    """Open the visibility files that one night's `data` settings name."""
    options = data.column, data.field, data.pol_convention
    return [open_file(path, *options) for path in data.visibilities]


def numbers_in_band(data: Night) -> list[int]:
    """The indices of the night's files that have a channel in the band, outside `flagged_mhz`."""
    return [
        number
        for number, file in enumerate(files_of(data))
        if any(channels.wanted(window.freq_hz, data).any() for window in file.windows)
    ]


def has_units(file: VisibilityFile, treat_as_calibrated: bool) -> bool:
    """Whether a file says that its visibilities are in Jy. It is False if it gives no unit.

    Raises
    ------
    InputError
        If the file gives another unit, or says that it is uncalibrated. With `treat_as_calibrated`,
        an uncalibrated file gives False instead.
    """
    if file.unit.lower() == UNCALIBRATED and not treat_as_calibrated:
        raise InputError(
            f"{file.path} is uncalibrated: its units are {file.unit!r}, where Jy are needed. "
            "Calibrate it first. If only that label is wrong, set data.treat_as_calibrated."
        )
    if file.unit.lower() not in ("jy", "", UNCALIBRATED):
        raise InputError(f"{file.path} has unknown units: {file.unit!r}, where Jy are needed.")
    return file.unit.lower() == "jy"


def summary(file: VisibilityFile) -> tuple[str, bool]:
    """Describe a file's band, times and flagged share, from a sample of its rows.

    Returns
    -------
    description : str
    wholly_flagged : bool
        True only if every row was read, and no cross-correlation is unflagged.
    """
    from astropy.time import Time

    times, flagged, count, whole = [np.empty(0)], 0, 0, True
    for window in file.windows:
        every = blocks(file, window)
        whole &= len(every) <= SAMPLED_BLOCKS
        for number in np.unique(np.linspace(0, len(every) - 1, SAMPLED_BLOCKS).round()):
            if rows := file.read(window, every[int(number)], slice(None)):
                weight = stokes(rows, terms(file, window, "I"))[1][rows.first != rows.second]
                flagged, count = flagged + np.sum(weight == 0), count + weight.size
                times.append(np.unique(rows.time_s))
    seen = np.unique(np.concatenate(times))
    lines = [channels.described(channels.union(window.freq_hz for window in file.windows))]
    if seen.size:
        start, end = Time(seen[[0, -1]] / DAY_S, format="mjd", precision=0).iso
        span = f"{len(seen) if whole else 'its'} times from {start} to {end} UTC"
        lines.append(span if len(seen) > 1 else f"1 time, {start} UTC")
    share = f"{'' if whole else 'about '}{flagged / max(count, 1):.1%} flagged"
    lines.append(share if count or not whole else "no cross-correlations, so 100% flagged")
    return f"{file.path}: {'; '.join(lines)}.", bool(whole and flagged == count)


def copy_stokes(file: VisibilityFile, target: str | Path, data: Night, reach_m: float) -> None:
    """Write the working copy of a file: Stokes I of its cross-correlations in the band.

    Only rows whose |u| and |v| are below `reach_m` are kept. Their weights go through
    `calibrate_weights`. `formats.stokes_hdf5` describes the copy.
    """
    from dawnsift.ingest.visibility_noise import calibrate_weights

    with stokes_hdf5.create(target, file.pointing) as store:
        counts = np.zeros(3, int)
        for window in file.windows:
            held = np.flatnonzero(channels.in_band(window.freq_hz, data))
            if not held.size:
                continue
            span = slice(held[0], held[-1] + 1)
            order = np.argsort(window.freq_hz[span])
            group = store.create_group(str(window.number))
            group["freq_hz"] = freq = window.freq_hz[span][order]
            wanted = channels.wanted(freq, data)
            for block in track(blocks(file, window), "blocks of rows"):
                if not (rows := file.read(window, block, span)):
                    continue
                vis, weight = stokes(rows, terms(file, window, "I"))
                kept = (rows.first != rows.second) & (np.abs(rows.uvw[:, :2]).max(1) < reach_m)
                unflagged = np.count_nonzero(weight[np.ix_(kept, order[wanted])])
                counts += [kept.sum() * len(freq), kept.sum() * np.sum(~wanted), unflagged]
                kept &= weight.any(axis=1)
                chosen = np.ix_(kept, order)
                stokes_hdf5.append(
                    group,
                    uvw=rows.uvw[kept].astype(float),
                    time_s=rows.time_s[kept],
                    baseline=(rows.first.astype(np.int64) * 2**31 + rows.second)[kept],
                    vis=vis[chosen] * wanted,
                    weight=weight[chosen] * wanted,
                )
                if data.noise == STOKES_V:
                    circular, own = stokes(rows, terms(file, window, "V"))
                    stokes_hdf5.append(group, v_power=(own * np.abs(circular) ** 2 / 2)[chosen])
            if len(group.get("uvw", ())):
                calibrate_weights(group, data, str(file.path))
            else:
                del store[group.name]
        store.attrs.update(zip(("read", "listed", "kept"), counts, strict=True))
