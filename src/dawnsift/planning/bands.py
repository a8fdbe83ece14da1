"""The settings of each band of a user's data. Whatever the files' headers rule out is refused here."""

import math
from collections.abc import Iterator

import numpy as np

from dawnsift.core import cosmology
from dawnsift.core.units import ARCSEC, LIGHT_SPEED, LINE_HZ, Array, Settings
from dawnsift.errors import InputError
from dawnsift.formats import sdc3a
from dawnsift.gpr.specification import needs_vae
from dawnsift.ingest import BASELINES, CHANNEL_DIFFERENCES, channels
from dawnsift.ingest.beams import field_beam, squared_integrals
from dawnsift.ingest.cubes import from_cube
from dawnsift.ingest.nights import NightStack
from dawnsift.planning.checks import image_faults, with_models
from dawnsift.planning.data_settings import is_simulated, nights_of
from dawnsift.planning.load import overlaid
from dawnsift.planning.ranges import baseline_range, k_edges, k_range
from dawnsift.planning.survey import Survey, choose_transform, survey
from dawnsift.spectra.gridding import field_grid

MOST_NIGHT_VALUES = 2**26  # nights times channels times cells, in a band
VAE_REDSHIFTS = (5, 35)
SATURATED_BELOW_Z = 12
WIDEST_BAND = 0.15  # of its frequency, before the signal's evolution is worth a caveat
UV_MARGIN = 1.1  # of the longest baseline analysed, that must be imaged in every channel

APPARENT = "Sources are subtracted by their apparent flux, as if the beam did not change in time."
FROM_CHANNELS = (
    "The noise is taken from channel differences, which also hold the finest of the signal. So "
    "by default one night's upper limits subtract none of it: see data.noise_error."
)
ONE_AT_A_TIME = (
    "Baselines are analysed one at a time, with no imaging. The fits take cells that see the same "
    "sky to be independent. The upper limits allow for them."
)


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


def copied_reach_m(config: Settings) -> float:
    """The longest u or v that the working copies of the visibilities need."""
    if config["data"]["transform"] == BASELINES:
        wavelength_m = LIGHT_SPEED / (1e6 * config["band"]["start_mhz"])
        return float(UV_MARGIN * config["cube"]["max_baseline"] * wavelength_m)
    images = ["natural", *["uniform"] * config["data"]["subtract"]]
    return max(reach_m(config, image) for image in images)


def is_imaged(config: Settings) -> bool:
    """Whether the run images any of a user's visibilities."""
    data = config["data"]
    return data["transform"] != BASELINES and any(n["visibilities"] for n in data["nights"] or [])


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


def _faults(config: Settings, freq_hz: Array, field: float | None) -> Iterator[str]:
    """`field` is the side in radians of the transformed image, if there is one."""
    data, cube, name = config["data"], config["cube"], config["data"]["name"]
    count, z = config["band"]["channels"], cosmology.redshift(freq_hz.mean())
    k_perp, k_par = k_range(freq_hz, count, cube)
    (low, high), edges = np.hypot(k_perp, k_par[[0, -1]]), config["spectrum"]["k_edges_h_mpc"]
    if low >= edges[-1] or high <= edges[0]:
        yield f"spectrum.k_edges_h_mpc holds no mode: {name} spans {low:.3g} to {high:.3g} h/Mpc."
    values = count * math.pi / 2 * (cube["max_baseline"] * (field or 0)) ** 2
    for size, most, what in [
        (values, channels.MOST_VALUES, "channels times uv cells"),
        (values * len(data["nights"]), MOST_NIGHT_VALUES, "nights times channels times uv cells"),
    ]:
        if size > most:
            yield (
                f"{name} would give more than {most:,} {what}. Lower cube.max_baseline or "
                "cube.field_deg, or split it with data.bands_mhz."
            )
            break
    if needs_vae(config["gpr"]) and not VAE_REDSHIFTS[0] <= z <= VAE_REDSHIFTS[1]:
        yield (
            f"{name} is at redshift {z:.3g}, but a vae kernel is trained from {VAE_REDSHIFTS[0]} to "
            f"{VAE_REDSHIFTS[1]}. Set gpr.fit to models without one, such as [analytic]."
        )
    if data["team"]:
        yield from sdc3a.coverage_faults(cosmology.Geometry.of_band(freq_hz), k_perp, k_par)
    if is_imaged(config):
        yield from image_faults(config)
        if reach_m(config, "natural") * freq_hz[0] / LIGHT_SPEED < UV_MARGIN * cube["max_baseline"]:
            yield "imaging.natural.pixel_arcsec is too coarse for cube.max_baseline in this band."
        if config["engines"]["imaging"] != "embedded":
            yield "data.visibilities are imaged by the embedded engine. Give WSClean's images as data.images."
        subbands = config["snapshot"]["subbands"], config["subtraction"]["extended"]["subbands"]
        if data["subtract"] and max(subbands) > len(freq_hz):
            yield f"snapshot.subbands or subtraction.extended.subbands is more than {name}'s channels."


def _channels(night: Survey, data: Settings) -> Array:
    """Those of one night that the band keeps."""
    freq = night.freq_hz[channels.wanted(night.freq_hz, data)]
    if len(freq) < channels.FEWEST:
        raise InputError(
            f"{night.name} has {channels.described(night.freq_hz)}, of which the band keeps "
            f"{len(freq)}. A fit needs {channels.FEWEST}."
        )
    if not 0 < freq[0] < freq[-1] < LINE_HZ:
        raise InputError(
            f"{night.name} has {channels.described(freq)}: that is no redshift of the 21-cm line."
        )
    return freq


def _gridded(
    data: Settings, cube: Settings, surveys: list[Survey], freq_hz: Array
) -> tuple[Settings, Array, float]:
    """The `cube` settings that the files allow, the channels that hold data, and the field's side.

    Cubes are read, so that whatever is wrong with them is found before any job starts.
    """
    widths = [math.degrees(each.grid.size * each.grid.pixel) for each in surveys if each.grid]
    cube = cube | {"field_deg": min([cube["field_deg"], *widths])}
    nights, made, fields, longest = nights_of(data), [], [], 0.0
    for night, found in zip(nights, surveys, strict=True):
        if found.grid:
            grid = field_grid(found.grid, cube["field_deg"])
            field_beam(data["beam"], grid, freq_hz)
            field, longest = grid.size * grid.pixel, max(longest, grid.longest_baseline)
        else:
            made.append(from_cube(night, cube))
            field, longest = made[-1].field, max(longest, made[-1].baseline.max())
        fields.append(field)
        if not math.isclose(field, fields[0], rel_tol=1e-4):
            raise InputError(
                f"{surveys[0].name} and {found.name} are on different uv grids: their fields are "
                f"{math.degrees(fields[0]):.5g} and {math.degrees(field):.5g} degrees wide."
            )
    if len(made) == len(nights):
        freq_hz = NightStack(made, nights).frame.freq_hz
    bins = (longest - cube["min_baseline"]) // cube["bin_width"] + 1
    last_edge = float(cube["min_baseline"] + bins * cube["bin_width"])
    cube = cube | {"max_baseline": min(cube["max_baseline"], last_edge)}
    if cube["max_baseline"] <= cube["min_baseline"]:
        raise InputError(
            f"{data['name']}: its pixels hold no baseline as long as cube.min_baseline."
        )
    return cube, freq_hz, fields[0]


def _caveats(config: Settings, surveys: list[Survey], freq_hz: Array, z: float) -> list[str]:
    data = config["data"]
    sentences = {
        APPARENT: data["subtract"],
        ONE_AT_A_TIME: data["transform"] == BASELINES,
        FROM_CHANNELS: any(night["noise"] == CHANNEL_DIFFERENCES for night in data["nights"]),
        "The band is so wide that the signal evolves across it: see data.bands_mhz.": (
            np.ptp(freq_hz) > WIDEST_BAND * freq_hz.mean()
        ),
        f"The VAE's models have a saturated spin temperature, which is unlikely at redshift {z}.": (
            needs_vae(config["gpr"]) and z > SATURATED_BELOW_Z
        ),
    }
    of_files = dict.fromkeys(sentence for each in surveys for sentence in each.caveats)
    return [*of_files, *(sentence for sentence, applies in sentences.items() if applies)]


def _band(config: Settings, surveys: list[Survey]) -> Settings:
    name = config["data"]["name"]
    freq = channels.union(_channels(each, config["data"]) for each in surveys)
    _regular(freq, name)
    data = config["data"] | {"transform": choose_transform(config, surveys, freq)}
    on_a_grid = data["transform"] != BASELINES and all(each.gridded for each in surveys)
    known = [each.lengths(freq) for each in surveys if not each.grid or not on_a_grid]
    lengths = np.concatenate(known) if len(known) == len(surveys) else None
    cube, field = baseline_range(config["cube"], lengths, on_a_grid, name), None
    if data["transform"] == BASELINES:
        squared_integrals(data["beam"], freq)  # refuses a beam that does not cover the band
    else:
        cube, freq, field = _gridded(data, cube, surveys, freq)
    band = _regular(freq, name)
    edges = k_edges(config["spectrum"], freq, band["channels"], cube, on_a_grid)
    config = with_models(config | {"data": data, "band": band, "cube": cube, "spectrum": edges})
    if faults := list(_faults(config, freq, field if on_a_grid else None)):
        raise InputError("\n".join(faults))

    z = round(float(cosmology.redshift(freq[[0, -1]].mean())), 2)
    how = (
        f"over {math.degrees(field):.3g} degrees"
        if on_a_grid and field
        else "one baseline at a time"
    )
    found = {
        "redshift": z,
        "caveats": _caveats(config, surveys, freq, z),
        "described": f"{name}: {channels.described(freq)}, at redshift {z}, {how}, from "
        f"{cube['min_baseline']:g} to {cube['max_baseline']:g} wavelengths.",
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
    surveys = survey(config)
    freq = channels.union(each.freq_hz for each in surveys)
    flagged = list(_ranges(config["data"]["flagged_mhz"], freq))
    runs = [
        _band(overlaid(config, {"data": {"band_mhz": each, "flagged_mhz": flagged}}), surveys)
        for each in config["data"]["bands_mhz"] or [None]
    ]
    if len({run["data"]["redshift"] for run in runs}) < len(runs):
        raise InputError(
            "data.bands_mhz has two bands at one redshift. Give each a run of its own."
        )
    return runs
