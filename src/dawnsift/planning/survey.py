"""What the headers of each night's files say, and whether the nights go together."""

from dataclasses import dataclass

import numpy as np

from dawnsift.core.coordinates import separation
from dawnsift.core.image import Grid
from dawnsift.core.units import ARCSEC, LIGHT_SPEED, Array
from dawnsift.errors import InputError
from dawnsift.formats.correlations import Pointing, VisibilityFile, terms
from dawnsift.ingest import BASELINES, IMAGES, STOKES_V, channels
from dawnsift.ingest.cubes import own_cube, read_weighted
from dawnsift.ingest.images import Images
from dawnsift.ingest.visibility_files import files_of, has_units
from dawnsift.settings.data import Night, Transform
from dawnsift.settings.imaging import ImageSettings
from dawnsift.settings.spectra import CubeSettings
from dawnsift.settings.whole import Run
from dawnsift.spectra.gridding import beam_factors

NO_BEAM = "No beam is corrected for, so the power is that of the apparent sky: see data.beam."
TAPERED = "The cube has a spatial taper, which correlates its cells: the errors are too small."
RESTORED = "The images are restored ones, treated as dirty: what was CLEANed is misweighted."
NO_UNITS = "The visibilities do not say that they are in Jy, and are taken to be calibrated."

SAMPLED_FILES = 8  # of a night, for their baselines
SAME_DECLINATION = 360 * ARCSEC  # for drift scans, whose beams are degrees wide
# Tracked visibilities are imaged if they sample this many uv cells, and this share of their ring.
FEWEST_IMAGED_CELLS, LEAST_IMAGED_SHARE = 30, 0.1


@dataclass(frozen=True)
class Survey:
    """One night."""

    name: str
    freq_hz: Array
    pointing: Pointing
    caveats: list[str]
    grid: Grid | None = None  # of its images, or of those that its visibilities would give
    cell_lengths: Array | None = None  # a cube's baselines, in wavelengths
    uvw: Array | None = None  # a sample of its visibilities' baselines [row, 3], in metres
    gridded: bool = True  # false for a cube of single baselines

    def uv(self, freq_hz: Array) -> Array:
        """The sampled visibilities' u and v [row, 2] in wavelengths, at the middle of a band."""
        uv = np.empty((0, 2)) if self.uvw is None else self.uvw[:, :2]
        return np.asarray(uv[uv.any(axis=1)] * freq_hz[[0, -1]].mean() / LIGHT_SPEED)

    def lengths(self, freq_hz: Array) -> Array:
        """The baselines of a cube or of visibilities, in wavelengths."""
        return np.hypot(*self.uv(freq_hz).T) if self.cell_lengths is None else self.cell_lengths


def _applying(caveats: dict[str, bool]) -> list[str]:
    return [sentence for sentence, applies in caveats.items() if applies]


def _has_no_beam(night: Night) -> bool:
    return night.beam in (None, "none")


def _require_one_field(first: tuple[str, Pointing], second: tuple[str, Pointing]) -> None:
    (name, one), (other_name, other) = first, second
    if one.drifts != other.drifts:
        raise InputError(f"Of {name} and {other_name}, one is a drift scan and one is not.")
    if one.drifts and abs(one.centre[1] - other.centre[1]) > SAME_DECLINATION:
        a, b = np.degrees([one.centre[1], other.centre[1]])
        raise InputError(
            f"{name} and {other_name} are of different fields: they drift at the declinations "
            f"{a:.2f} and {b:.2f}."
        )
    if not one.drifts and separation(one.centre, other.centre) > ARCSEC:
        a, b = ("RA {:.4f}, Dec {:.4f}".format(*np.degrees(each.centre)) for each in (one, other))
        raise InputError(
            f"{name} and {other_name} have different phase centres, so they are of different "
            f"fields: {a}, and {b}."
        )


def _of_cube(night: Night) -> Survey:
    cube, own = read_weighted(night.cube, night.part), own_cube(night.cube)
    bare = beam_factors(np.ones(1), cube.window)["beam_mean_square"]
    holds_beam = own is not None and own.beam_mean_square != bare and night.beam is None
    gridded = cube.sidereal is None
    caveats = {
        NO_BEAM: _has_no_beam(night) and gridded and not holds_beam,
        TAPERED: cube.window is not None,
    }
    found = night.name, cube.freq_hz, Pointing(cube.centre), _applying(caveats)
    return Survey(*found, cell_lengths=cube.baseline[cube.baseline > 0], gridded=gridded)


def _of_images(night: Night) -> Survey:
    dirty = Images(night).dirty
    caveats = {NO_BEAM: _has_no_beam(night), RESTORED: any(file.restored for file in dirty.files)}
    grid = dirty.first.grid
    return Survey(night.name, dirty.freq_hz, Pointing(grid.centre), _applying(caveats), grid)


def _sampled_uvw(files: list[VisibilityFile]) -> Array:
    chosen = files[:: -(-len(files) // SAMPLED_FILES)]
    return np.concatenate([file.sampled_uvw() for file in chosen])


def _of_visibilities(night: Night, image: ImageSettings) -> Survey:
    files = files_of(night)
    windows = [(file, window) for file in files for window in file.windows]
    for parameter in "IV" if night.noise == STOKES_V else "I":
        for file, window in windows:
            terms(file, window, parameter)  # refuses correlations that do not give it
    pointing = files[0].pointing
    for file in files[1:]:
        _require_one_field((str(files[0].path), pointing), (str(file.path), file.pointing))
    in_jy = [has_units(file, night.treat_as_calibrated) for file in files]
    return Survey(
        night.name,
        channels.union(window.freq_hz for _, window in windows),
        pointing,
        _applying({NO_BEAM: _has_no_beam(night), NO_UNITS: not all(in_jy)}),
        Grid(image.size, image.pixel_arcsec * ARCSEC, pointing.centre),
        uvw=_sampled_uvw(files),
    )


def _require_one_set_of_channels(first: Survey, other: Survey) -> None:
    if min(len(first.freq_hz), len(other.freq_hz)) < 2:
        return  # they are refused for that later
    a, b = (np.diff(each.freq_hz).min() for each in (first, other))
    if abs(a - b) > channels.SAME_HZ:
        raise InputError(
            f"{first.name} and {other.name} have different channel widths: {a / 1e3:.6g} and "
            f"{b / 1e3:.6g} kHz. Average them to one width first."
        )
    if np.diff(channels.union([first.freq_hz, other.freq_hz])).min() < a - channels.SAME_HZ:
        raise InputError(
            f"{first.name} and {other.name} have channels that do not line up: the first has "
            f"{channels.described(first.freq_hz)}, and the second {channels.described(other.freq_hz)}."
        )


def survey(run: Run) -> list[Survey]:
    """Each night's survey. Nights that cannot be fitted together raise an `InputError`."""
    found = []
    for night in run.nights:
        if night.visibilities:
            found.append(_of_visibilities(night, run.imaging.natural))
        else:
            found.append(_of_cube(night) if night.cube else _of_images(night))
        first, last = found[0], found[-1]
        _require_one_field((first.name, first.pointing), (last.name, last.pointing))
        _require_one_set_of_channels(first, last)
        if first.gridded != last.gridded:
            raise InputError(f"Only one of {first.name} and {last.name} is on a uv grid.")
    return found


def _is_sparse(uv: Array, cube: CubeSettings) -> bool:
    """Whether baselines [row, 2] in wavelengths leave too many of an image's uv cells empty."""
    low, high = cube.shortest, cube.longest
    lengths, field = np.hypot(*uv.T), np.radians(cube.field_deg)
    within = (lengths >= low) & (lengths <= high)
    if not within.any():
        return True
    cells = len(np.unique(np.rint(np.r_[uv[within], -uv[within]] * field) @ [1, 1j])) / 2
    ring = np.pi / 2 * np.ptp(lengths[within] ** 2) * field**2
    return bool(cells < max(FEWEST_IMAGED_CELLS, LEAST_IMAGED_SHARE * ring))


def choose_transform(run: Run, surveys: list[Survey], freq_hz: Array) -> Transform:
    """`data.transform`, or else the way that suits the visibilities in a band."""
    data, name, drifts = run.data, surveys[0].name, surveys[0].pointing.drifts
    obstacles = {
        "needs visibilities for every night": any(each.uvw is None for each in surveys),
        "needs a beam, whose solid angle sets the power: set data.beam": _has_no_beam(
            run.nights[0]
        ),
        "cannot subtract sources: leave data.subtract out": data.subtract,
        "cannot use a noise cube: leave data.noise out": any(
            not isinstance(night.noise, str) for night in run.nights
        ),
    }
    if drifts and data.transform == IMAGES:
        raise InputError(
            f"{name} is a drift scan, which cannot be imaged. Leave data.transform out."
        )
    if drifts or data.transform == BASELINES:
        for obstacle in _applying(obstacles):
            why = "is a drift scan, so it is analysed" if drifts else "is to be analysed"
            raise InputError(f"{name} {why} one baseline at a time. That {obstacle}.")
        return BASELINES
    if data.transform or any(obstacles.values()):
        return IMAGES
    sparse = _is_sparse(np.concatenate([each.uv(freq_hz) for each in surveys]), run.cube)
    return BASELINES if sparse else IMAGES
