"""The settings of each band of a user's data. Whatever the files' headers rule out is refused here."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dawnsift.core.units import ARCSEC, LIGHT_SPEED, LINE_HZ, Array
from dawnsift.errors import InputError
from dawnsift.formats import sdc3a
from dawnsift.gpr.specification import needs_vae
from dawnsift.ingest import BASELINES, CHANNEL_DIFFERENCES, channels
from dawnsift.ingest.beams import field_beam, squared_integrals
from dawnsift.ingest.cubes import from_cube
from dawnsift.ingest.nights import NightStack
from dawnsift.planning.checks import image_faults
from dawnsift.planning.models import with_models
from dawnsift.planning.ranges import baseline_range, k_range, with_k_edges
from dawnsift.planning.survey import Survey, choose_transform, survey
from dawnsift.settings.data import Night, RangeMhz
from dawnsift.settings.imaging import ImageSettings
from dawnsift.settings.inference import InferenceSettings
from dawnsift.settings.instrument import BandSettings
from dawnsift.settings.spectra import CubeSettings
from dawnsift.settings.whole import Run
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


def reach_m(run: Run, image: ImageSettings) -> float:
    """The longest u or v that an image holds in every channel. A cut in metres is achromatic."""
    top_mhz = run.band.start_mhz + run.band.channel_mhz * run.band.channels
    return 0.5 / (image.pixel_arcsec * ARCSEC) * LIGHT_SPEED / (1e6 * top_mhz)


def copied_reach_m(run: Run) -> float:
    """The longest u or v that the working copies of the visibilities need."""
    if run.data.transform == BASELINES:
        wavelength_m = LIGHT_SPEED / (1e6 * run.band.start_mhz)
        return UV_MARGIN * run.cube.longest * wavelength_m
    images = [run.imaging.natural, *[run.imaging.uniform] * run.data.subtract]
    return max(reach_m(run, image) for image in images)


def is_imaged(run: Run) -> bool:
    """Whether the run images any of a user's visibilities."""
    return run.data.transform != BASELINES and any(night.visibilities for night in run.nights)


def with_inference_at(z: float, inference: InferenceSettings) -> InferenceSettings:
    """Add a redshift to those that the forward model simulates."""
    redshifts = tuple(sorted({*inference.model.redshifts, round(z, 2)}))
    return replace(inference, model=replace(inference.model, redshifts=redshifts))


def _ranges(flagged_mhz: Sequence[float | RangeMhz], freq_hz: Array) -> Iterator[RangeMhz]:
    """A single frequency stands for the channel that it falls in."""
    half = np.diff(freq_hz).min(initial=freq_hz[0]) / 2e6
    for each in flagged_mhz:
        if isinstance(each, tuple):
            yield each
            continue
        nearest = float(freq_hz[np.abs(freq_hz / 1e6 - each).argmin()] / 1e6)
        if abs(nearest - each) > half:
            raise InputError(f"data.flagged_mhz: the data have no channel at {each:g} MHz.")
        yield nearest, nearest


def _regular(freq_hz: Array, name: str) -> BandSettings:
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
    return BandSettings(float(freq_hz[0] / 1e6), width / 1e6, count)


def _faults(run: Run, freq_hz: Array, field: float | None) -> Iterator[str]:
    """`field` is the side in radians of the transformed image, if there is one."""
    data, cube, name = run.data, run.cube, run.data_name
    count, z = run.band.channels, run.redshift
    k_perp, k_par = k_range(freq_hz, count, cube, run.cosmology.universe)
    (low, high), edges = np.hypot(k_perp, k_par[[0, -1]]), run.spectrum.k_edges
    if low >= edges[-1] or high <= edges[0]:
        yield f"spectrum.k_edges_h_mpc holds no mode: {name} spans {low:.3g} to {high:.3g} h/Mpc."
    values = count * math.pi / 2 * (cube.longest * (field or 0)) ** 2
    for size, most, what in [
        (values, channels.MOST_VALUES, "channels times uv cells"),
        (values * len(run.nights), MOST_NIGHT_VALUES, "nights times channels times uv cells"),
    ]:
        if size > most:
            yield (
                f"{name} would give more than {most:,} {what}. Lower cube.max_baseline or "
                "cube.field_deg, or split it with data.bands_mhz."
            )
            break
    if needs_vae(run.gpr) and not VAE_REDSHIFTS[0] <= z <= VAE_REDSHIFTS[1]:
        yield (
            f"{name} is at redshift {z:.3g}, but a vae kernel is trained from {VAE_REDSHIFTS[0]} to "
            f"{VAE_REDSHIFTS[1]}. Set gpr.fit to models without one, such as [analytic]."
        )
    if data.team:
        yield from sdc3a.coverage_faults(run.cosmology.universe.geometry(freq_hz), k_perp, k_par)
    if is_imaged(run):
        yield from image_faults(run)
        if reach_m(run, run.imaging.natural) * freq_hz[0] / LIGHT_SPEED < UV_MARGIN * cube.longest:
            yield "imaging.natural.pixel_arcsec is too coarse for cube.max_baseline in this band."
        if run.engines.imaging != "embedded":
            yield "data.visibilities are imaged by the embedded engine. Give WSClean's images as data.images."
        subbands = run.snapshot.subbands, run.subtraction.extended.subbands
        if data.subtract and max(subbands) > len(freq_hz):
            yield f"snapshot.subbands or subtraction.extended.subbands is more than {name}'s channels."


def _channels(night: Survey, band: Night) -> Array:
    """Those of one night that the band keeps."""
    freq = night.freq_hz[channels.wanted(night.freq_hz, band)]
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
    run: Run, cube: CubeSettings, surveys: list[Survey], freq_hz: Array
) -> tuple[CubeSettings, Array, float]:
    """The `cube` settings that the files allow, the channels that hold data, and the field's side.

    Cubes are read, so that whatever is wrong with them is found before any job starts.
    """
    widths = [math.degrees(each.grid.size * each.grid.pixel) for each in surveys if each.grid]
    cube = replace(cube, field_deg=min([cube.field_deg, *widths]))
    nights, made, fields, longest = run.nights, [], [], 0.0
    for night, found in zip(nights, surveys, strict=True):
        if found.grid:
            grid = field_grid(found.grid, cube.field_deg)
            field_beam(night.beam, grid, freq_hz)
            field, longest = grid.size * grid.pixel, max(longest, grid.longest_baseline)
        else:
            made.append(from_cube(night, cube.cells))
            field, longest = made[-1].field, max(longest, made[-1].baseline.max())
        fields.append(field)
        if not math.isclose(field, fields[0], rel_tol=1e-4):
            raise InputError(
                f"{surveys[0].name} and {found.name} are on different uv grids: their fields are "
                f"{math.degrees(fields[0]):.5g} and {math.degrees(field):.5g} degrees wide."
            )
    if len(made) == len(nights):
        freq_hz = NightStack(made, nights).frame.freq_hz
    bins = (longest - cube.shortest) // cube.width + 1
    last_edge = float(cube.shortest + bins * cube.width)
    cube = replace(cube, max_baseline=min(cube.longest, last_edge))
    if cube.longest <= cube.shortest:
        raise InputError(
            f"{run.data_name}: its pixels hold no baseline as long as cube.min_baseline."
        )
    return cube, freq_hz, fields[0]


def _caveats(run: Run, surveys: list[Survey], freq_hz: Array, z: float) -> tuple[str, ...]:
    data = run.data
    sentences = {
        APPARENT: data.subtract,
        ONE_AT_A_TIME: data.transform == BASELINES,
        FROM_CHANNELS: any(night.noise == CHANNEL_DIFFERENCES for night in run.nights),
        "The band is so wide that the signal evolves across it: see data.bands_mhz.": (
            np.ptp(freq_hz) > WIDEST_BAND * freq_hz.mean()
        ),
        f"The VAE's models have a saturated spin temperature, which is unlikely at redshift {z}.": (
            needs_vae(run.gpr) and z > SATURATED_BELOW_Z
        ),
    }
    of_files = dict.fromkeys(sentence for each in surveys for sentence in each.caveats)
    return (*of_files, *(sentence for sentence, applies in sentences.items() if applies))


def _with_nights(run: Run, **changes: Any) -> Run:
    return replace(run, nights=tuple(replace(night, **changes) for night in run.nights))


def _band(run: Run, surveys: list[Survey]) -> Run:
    """Fill in the settings that follow from the data, for the band that the run's nights have."""
    name = run.data_name
    freq = channels.union(_channels(each, run.nights[0]) for each in surveys)
    _regular(freq, name)
    transform = choose_transform(run, surveys, freq)
    run = _with_nights(
        replace(run, data=replace(run.data, transform=transform)), transform=transform
    )
    on_a_grid = transform != BASELINES and all(each.gridded for each in surveys)
    known = [each.lengths(freq) for each in surveys if not each.grid or not on_a_grid]
    lengths = np.concatenate(known) if len(known) == len(surveys) else None
    cube, field = baseline_range(run.cube, lengths, on_a_grid, name), None
    if transform == BASELINES:
        squared_integrals(run.nights[0].beam, freq)  # refuses a beam that does not cover the band
    else:
        cube, freq, field = _gridded(run, cube, surveys, freq)
    band = _regular(freq, name)
    spectrum = with_k_edges(
        run.spectrum, *k_range(freq, band.channels, cube, run.cosmology.universe), on_a_grid
    )
    run = with_models(replace(run, band=band, cube=cube, spectrum=spectrum))
    if faults := list(_faults(run, freq, field if on_a_grid else None)):
        raise InputError("\n".join(faults))

    z, how = round(run.redshift, 2), "one baseline at a time"
    if on_a_grid and field:
        how = f"over {math.degrees(field):.3g} degrees"
    return replace(
        run,
        inference=with_inference_at(z, run.inference)
        if run.inference.data == "gpr"
        else run.inference,
        caveats=_caveats(run, surveys, freq, z),
        description=f"{name}: {channels.described(freq)}, at redshift {z}, {how}, from "
        f"{cube.shortest:g} to {cube.longest:g} wavelengths.",
    )


def of_each_band(run: Run) -> list[Run]:
    """Open a user's data, and complete the settings of each band. A simulation is complete already."""
    if run.simulated:
        return [run]
    surveys = survey(run)
    freq = channels.union(each.freq_hz for each in surveys)
    flagged = tuple(_ranges(run.data.flagged_mhz, freq))
    runs = [
        _band(_with_nights(run, band_mhz=each, flagged_mhz=flagged), surveys)
        for each in run.data.bands_mhz or [None]
    ]
    if len({round(each.redshift, 2) for each in runs}) < len(runs):
        raise InputError(
            "data.bands_mhz has two bands at one redshift. Give each a run of its own."
        )
    # Bands that are transformed in different ways still share their models, so that they compare.
    fewest = min(runs, key=lambda each: len(each.gpr.fitted))
    return [replace(each, gpr=fewest.gpr, validation=fewest.validation) for each in runs]
