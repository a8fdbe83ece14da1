"""The settings of each band of a user's data. Whatever the files' headers rule out is refused here."""

import math
from collections.abc import Iterator

import numpy as np

from dawnsift import cosmology
from dawnsift.config.data_settings import is_simulated
from dawnsift.config.load import overlaid
from dawnsift.coordinates import Direction, separation
from dawnsift.errors import InputError
from dawnsift.formats import sdc3a
from dawnsift.formats.correlations import terms
from dawnsift.gpr.specification import needs_vae
from dawnsift.image import Grid
from dawnsift.ingest import CHANNEL_DIFFERENCES, STOKES_V, channels
from dawnsift.ingest.beams import field_beam
from dawnsift.ingest.cubes import from_cube, own_cube, read_weighted
from dawnsift.ingest.images import Images
from dawnsift.ingest.visibility_files import files_of, has_units
from dawnsift.spectra.gridding import beam_factors, field_grid
from dawnsift.units import ARCSEC, LIGHT_SPEED, LINE_HZ, Array, Settings

MOST_VALUES = 2**24  # channels times cells, in a band
VAE_REDSHIFTS = (5, 35)
SATURATED_BELOW_Z = 12
WIDEST_BAND = 0.15  # of its frequency, before the signal's evolution is worth a caveat
UV_MARGIN = 1.1  # of the longest baseline analysed, that must be imaged in every channel

NO_BEAM = "No beam is corrected for, so the power is that of the apparent sky: see data.beam."
TAPERED = "The cube has a spatial taper, which correlates its cells: the errors are too small."
RESTORED = "The images are restored ones, treated as dirty: what was CLEANed is misweighted."
NO_UNITS = "The visibilities do not give their units, and are taken to be calibrated, in Jy."
APPARENT = "Sources are subtracted by their apparent flux, as if the beam did not change in time."

# The data's channels, the grid of any images, and caveats with whether each applies.
type Survey = tuple[Array, Grid | None, dict[str, bool]]


def label(config: Settings) -> str:
    low, high = config["data"]["band_mhz"]
    return f"{low:.9g}-{high:.9g}MHz"


def folder(config: Settings) -> str:
    """Where a run's results go. Each of several bands has a folder within the run's."""
    own = f"/{label(config)}" if len(config["data"]["bands_mhz"]) > 1 else ""
    return f"results/{config['name']}{own}"


def reach_m(config: Settings, image: str) -> float:
    """The longest u or v that an image holds in every channel. A cut in metres is achromatic."""
    band, pixel = config["band"], config["imaging"][image]["pixel_arcsec"] * ARCSEC
    top_mhz = band["start_mhz"] + band["channel_mhz"] * band["channels"]
    return float(0.5 / pixel * LIGHT_SPEED / (1e6 * top_mhz))


def _one_centre(data: Settings) -> Direction:
    first, *others = files_of(data)
    for file in others:
        if separation(first.centre, file.centre) > ARCSEC:
            raise InputError(f"{first.path} and {file.path} have different phase centres.")
    return first.centre


def _survey_cube(data: Settings) -> Survey:
    cube, own = read_weighted(data["cube"]), own_cube(data["cube"])
    bare = beam_factors(np.ones(1), cube.window)["beam_mean_square"]
    holds_beam = own is not None and own.beam_mean_square != bare and data["beam"] is None
    caveats = {TAPERED: cube.window is not None} | ({NO_BEAM: False} if holds_beam else {})
    return cube.freq_hz, None, caveats


def _survey_images(data: Settings) -> Survey:
    dirty = Images(data).dirty
    return dirty.freq_hz, dirty.first.grid, {RESTORED: any(file.restored for file in dirty.files)}


def _survey_visibilities(data: Settings, image: Settings) -> Survey:
    files = files_of(data)
    windows = [(file, window) for file in files for window in file.windows]
    for parameter in "IV" if data["noise"] == STOKES_V else "I":
        for file, window in windows:
            terms(file, window, parameter)  # refuses correlations that do not give it
    grid = Grid(image["size"], image["pixel_arcsec"] * ARCSEC, _one_centre(data))
    in_jy = [has_units(file) for file in files]
    caveats = {NO_UNITS: not all(in_jy), APPARENT: data["subtract"]}
    return channels.union(window.freq_hz for _, window in windows), grid, caveats


def _survey(config: Settings) -> Survey:
    data = config["data"]
    if data["visibilities"]:
        freq, grid, caveats = _survey_visibilities(data, config["imaging"]["natural"])
    else:
        freq, grid, caveats = _survey_cube(data) if data["cube"] else _survey_images(data)
    return freq, grid, {NO_BEAM: data["beam"] in (None, "none")} | caveats


def _ranges(flagged_mhz: list[float | list[float]], freq_hz: Array) -> Iterator[list[float]]:
    """A single frequency stands for the channel that it falls in."""
    half = np.diff(freq_hz).min(initial=freq_hz[0]) / 2e6
    for each in flagged_mhz:
        if isinstance(each, list):
            yield each
            continue
        nearest = float(freq_hz[np.abs(freq_hz / 1e6 - each).argmin()] / 1e6)
        if abs(nearest - each) > half:
            raise InputError(f"data.flagged_mhz: the data have no channel at {each:g} MHz.")
        yield [nearest, nearest]


def _regular(freq_hz: Array, name: str) -> Settings:
    """The `band` settings that span some channels, gaps included."""
    steps = np.diff(freq_hz)
    if steps.min() < 0.1 * np.median(steps):
        raise InputError(
            f"{name}: the channels near {freq_hz[steps.argmin()] / 1e6:.8g} MHz overlap. Put the "
            "data on one set of channels first."
        )
    count = round(np.ptp(freq_hz) / steps.min()) + 1
    if count > channels.MOST:
        raise InputError(
            f"{name} spans {count} channels, and a band may have {channels.MOST}. Split them with "
            "data.bands_mhz, or average them."
        )
    width = float(np.ptp(freq_hz) / (count - 1))
    return {"start_mhz": float(freq_hz[0] / 1e6), "channel_mhz": width / 1e6, "channels": count}


def _faults(config: Settings, freq_hz: Array, field: float) -> Iterator[str]:
    data, cube, name = config["data"], config["cube"], config["data"]["name"]
    geometry, z = cosmology.Geometry.of_band(freq_hz), cosmology.redshift(freq_hz.mean())
    width, count = 1e6 * config["band"]["channel_mhz"], config["band"]["channels"]
    k_perp = geometry.k_perp(np.array([cube["min_baseline"], cube["max_baseline"]]))
    k_par = geometry.k_par(np.arange(1, (count + 1) // 2) / (count * width))
    (low, high), edges = np.hypot(k_perp, k_par[[0, -1]]), config["spectrum"]["k_edges_h_mpc"]
    if low >= edges[-1] or high <= edges[0]:
        yield f"spectrum.k_edges_h_mpc holds no mode: {name} spans {low:.3g} to {high:.3g} h/Mpc."
    if count * math.pi / 2 * (cube["max_baseline"] * field) ** 2 > MOST_VALUES:
        yield (
            f"{name} would give more than {MOST_VALUES:,} channels times uv cells. Lower "
            "cube.max_baseline or cube.field_deg, or split it with data.bands_mhz."
        )
    if needs_vae(config["gpr"]) and not VAE_REDSHIFTS[0] <= z <= VAE_REDSHIFTS[1]:
        yield (
            f"{name} is at redshift {z:.3g}, but a vae kernel is trained from {VAE_REDSHIFTS[0]} to "
            f"{VAE_REDSHIFTS[1]}. Set gpr.fit to models without one, such as [analytic]."
        )
    if data["team"]:
        yield from sdc3a.coverage_faults(geometry, k_perp, k_par)
    if data["visibilities"]:
        if reach_m(config, "natural") * freq_hz[0] / LIGHT_SPEED < UV_MARGIN * cube["max_baseline"]:
            yield "imaging.natural.pixel_arcsec is too coarse for cube.max_baseline in this band."
        if config["engines"]["imaging"] != "embedded":
            yield "data.visibilities are imaged by the embedded engine. Give WSClean's images as data.images."
        subbands = config["snapshot"]["subbands"], config["subtraction"]["extended"]["subbands"]
        if data["subtract"] and max(subbands) > len(freq_hz):
            yield f"snapshot.subbands or subtraction.extended.subbands is more than {name}'s channels."


def _band(
    config: Settings, every_hz: Array, grid: Grid | None, caveats: dict[str, bool]
) -> Settings:
    data, cube = config["data"], config["cube"]
    freq, name = every_hz[channels.wanted(every_hz, data)], data["name"]
    if len(freq) < channels.FEWEST:
        raise InputError(
            f"{name} has {channels.described(every_hz)}, of which the band keeps {len(freq)}. A fit "
            f"needs {channels.FEWEST}."
        )
    if not 0 < freq[0] < freq[-1] < LINE_HZ:
        raise InputError(
            f"{name} has {channels.described(freq)}: that is no redshift of the 21-cm line."
        )
    _regular(freq, name)
    if grid is None:
        made = from_cube(data, cube)
        freq, field, longest = made.freq_hz, made.field, made.baseline.max()
    else:
        cube = cube | {"field_deg": min(cube["field_deg"], math.degrees(grid.size * grid.pixel))}
        grid = field_grid(grid, cube["field_deg"])
        field, longest = grid.size * grid.pixel, grid.longest_baseline
        field_beam(data["beam"], grid, freq)
    bins = (longest - cube["min_baseline"]) // cube["bin_width"] + 1
    last_edge = float(cube["min_baseline"] + bins * cube["bin_width"])
    cube = cube | {"max_baseline": min(cube["max_baseline"], last_edge)}
    if cube["max_baseline"] <= cube["min_baseline"]:
        raise InputError(f"{name}: its pixels hold no baseline as long as cube.min_baseline.")
    config = config | {"band": _regular(freq, name), "cube": cube}
    if faults := list(_faults(config, freq, field)):
        raise InputError("\n".join(faults))
    z = round(float(cosmology.redshift(freq[[0, -1]].mean())), 2)
    caveats = caveats | {
        "The noise is taken from channel differences, which also hold the finest of the signal.": (
            data["noise"] == CHANNEL_DIFFERENCES
        ),
        "The band is so wide that the signal evolves across it: see data.bands_mhz.": (
            np.ptp(freq) > WIDEST_BAND * freq.mean()
        ),
        f"The VAE's models have a saturated spin temperature, which is unlikely at redshift {z}.": (
            needs_vae(config["gpr"]) and z > SATURATED_BELOW_Z
        ),
    }
    found = {
        "redshift": z,
        "caveats": [sentence for sentence, applies in caveats.items() if applies],
        "described": f"{name}: {channels.described(freq)}, at redshift {z}, over "
        f"{math.degrees(field):.3g} degrees and {cube['min_baseline']:g} to "
        f"{cube['max_baseline']:g} wavelengths.",
    }
    redshifts = {
        *config["inference"]["model"]["redshifts"],
        *[z] * (config["inference"]["data"] == "gpr"),
    }
    return overlaid(
        config, {"data": found, "inference": {"model": {"redshifts": sorted(redshifts)}}}
    )


def of(config: Settings) -> list[Settings]:
    """Checked settings for each band, whose `band` is that of the data. A simulation has one."""
    if is_simulated(config):
        return [config]
    freq, grid, caveats = _survey(config)
    flagged = list(_ranges(config["data"]["flagged_mhz"], freq))
    runs = [
        _band(
            overlaid(config, {"data": {"band_mhz": each, "flagged_mhz": flagged}}),
            freq,
            grid,
            caveats,
        )
        for each in config["data"]["bands_mhz"] or [None]
    ]
    if len({run["data"]["redshift"] for run in runs}) < len(runs):
        raise InputError(
            "data.bands_mhz has two bands at one redshift. Give each a run of its own."
        )
    return runs
