"""From the `data` settings to a list of nights, with every file found."""

import glob
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields, replace
from itertools import combinations, pairwise

from dawnsift.errors import InputError, suggestion
from dawnsift.ingest import (
    CHANNEL_DIFFERENCES,
    NIGHT_DIFFERENCES,
    NOISE_WORDS,
    STOKES_V,
    TIME_DIFFERENCES,
)
from dawnsift.ingest.beams import BEAM_WORDS
from dawnsift.ingest.cubes import own_cube
from dawnsift.settings.data import (
    BeamSetting,
    DataSettings,
    EvenAndOdd,
    Files,
    Night,
    NightSettings,
    NoiseHalves,
    NoiseSource,
)
from dawnsift.settings.whole import Run
from dawnsift.telescope.layouts import LAYOUT_FILES

# Each form that data can come in, and the settings that only it takes.
FORMS = {
    "cube": (),
    "images": ("psf", "treat_as_dirty"),
    "visibilities": (
        "column",
        "field",
        "subtract",
        "pol_convention",
        "transform",
        "treat_as_calibrated",
    ),
}
NOISES = {
    "cube": (NIGHT_DIFFERENCES, CHANNEL_DIFFERENCES),
    "images": (STOKES_V, NIGHT_DIFFERENCES, CHANNEL_DIFFERENCES),
    "visibilities": NOISE_WORDS,
}
MOST_FILES = 4096  # of one setting


def _files(key: str, written: Files | None, words: Collection[str] = ()) -> tuple[str, ...]:
    """In sorted order. A pattern passes over WSClean's MFS image, which is of the whole band."""
    found = []
    for path in map(os.path.expanduser, [written] if isinstance(written, str) else written or []):
        matches = [path] if os.path.exists(path) else glob.glob(path)
        matches = [
            each for each in matches if each == path or "-MFS-" not in os.path.basename(each)
        ]
        if not matches:
            hint = f" {suggestion(path, words)}" if words and "." not in path else ""
            raise InputError(f"data.{key}: {path} does not exist.{hint}")
        found += [each.rstrip("/") for each in matches]
    for path in (each for each in found if "{" in each or "}" in each):
        raise InputError(
            f"data.{key}: Snakemake cannot take the braces in {path}. Link to it by another name."
        )
    if len(found) > MOST_FILES:
        raise InputError(f"data.{key} names more than {MOST_FILES} files.")
    for first, second in pairwise(sorted(found, key=os.path.realpath)):
        if os.path.samefile(first, second):
            raise InputError(f"data.{key} names {second} twice.")
    return tuple(sorted(found))


def _one_file(key: str, written: Files, words: Collection[str] = ()) -> str:
    first, *others = _files(key, written, words)
    if others:
        raise InputError(f"data.{key} takes one file, but names {first} and {others[0]}.")
    return first


def _word(written: object, words: Collection[str]) -> str | None:
    word = str(written).strip().lower().replace("-", "_").replace(" ", "_")
    return word if word in words else None


def _noise_files(key: str, written: Files, form: str) -> tuple[str, ...]:
    """Noise images may be many files, but a cube is one."""
    if form == "images":
        return _files(key, written, NOISES[form])
    return (_one_file(key, written, NOISES[form]),)


def _noise(
    key: str, written: Files | EvenAndOdd | None, night: Night, several: bool
) -> NoiseSource:
    """Where a night's noise comes from. `several` says whether there are other nights."""
    (form,) = _forms(night)
    words = [each for each in NOISES[form] if several or each != NIGHT_DIFFERENCES]
    known = f"a noise cube or {' or '.join(words)}"
    if written is None:
        if night.visibilities:
            return TIME_DIFFERENCES
        if several and (night.images or own_cube(night.cube) is None):
            return NIGHT_DIFFERENCES
        if night.images:
            raise InputError(f"data.images need data.noise: noise images, {known}.")
        return None
    if isinstance(written, EvenAndOdd):
        even = _noise_files(f"{key}.even", written.even, form)
        return NoiseHalves(even, _noise_files(f"{key}.odd", written.odd, form))
    if word := _word(written, NOISE_WORDS):
        if word not in words:
            giver = f"data.{form}" if word not in NOISES[form] else "one night"
            raise InputError(f"data.{key}: {giver} cannot give {word}. Use {known}.")
        return word
    return _noise_files(key, written, form)


def _forms(night: NightSettings | Night) -> set[str]:
    return {form for form in FORMS if getattr(night, form)}


def _unused_faults(settings: NightSettings, prefix: str, forms: set[str]) -> Iterator[str]:
    """`settings` are all of `data`, or one entry of its nights. They serve data of these `forms`."""
    given = [f"data.{prefix}{key}" for key in (*FORMS, "nights") if getattr(settings, key, None)]
    if len(given) > 1:
        yield f"{given[0]} and {given[1]} are both set. Keep one."
    for declared in fields(settings):
        key = declared.name
        needed = [form for form, own in FORMS.items() if key in own] or list(FORMS)
        is_set = getattr(settings, key) != declared.default
        if is_set and key not in ("nights", "flag_outliers") and not forms & {*needed}:
            others = " or ".join(f"data.{prefix}{form}" for form in needed)
            yield f"data.{prefix}{key} needs {others}."


def _faults(data: DataSettings) -> Iterator[str]:
    entries = data.nights or ()
    yield from _unused_faults(
        data, "", {form for each in entries or [data] for form in _forms(each)}
    )
    for number, entry in enumerate(entries):
        if not _forms(entry):
            yield f"data.nights.{number} needs cube, images or visibilities."
        yield from _unused_faults(entry, f"nights.{number}.", _forms(entry) or set(FORMS))
    if data.subtract and any(_forms(entry) != {"visibilities"} for entry in entries):
        yield "data.subtract needs visibilities for every one of data.nights."
    for key, ranges in (("bands_mhz", data.bands_mhz), ("flagged_mhz", data.flagged_mhz)):
        if any(isinstance(each, tuple) and each[0] > each[1] for each in ranges):
            yield f"data.{key}: each range must ascend."
    if data.team and not data.bands_mhz:
        yield "data.team needs data.bands_mhz, such as [[106, 121], [121, 136]]: they name its files."


def _with_files(data: DataSettings, entry: NightSettings, prefix: str) -> list[Night]:
    """The night of one entry, which has no noise yet. A cube of ours may hold several."""
    night = Night(
        cube=_one_file(f"{prefix}cube", entry.cube) if entry.cube else "",
        images=_files(f"{prefix}images", entry.images),
        psf=_files(f"{prefix}psf", entry.psf or data.psf) if entry.images else (),
        visibilities=_files(f"{prefix}visibilities", entry.visibilities),
        noise_error=data.noise_error,
        column=entry.column or data.column,
        field=data.field if entry.field is None else entry.field,
        pol_convention=data.pol_convention,
        treat_as_dirty=data.treat_as_dirty,
        treat_as_calibrated=data.treat_as_calibrated,
        flag_outliers=data.flag_outliers,
    )
    first, *others = night.data_files
    stored = own_cube(night.cube) if night.cube else None
    names = [f"{first} (and {len(others)} more)" if others else first]
    if stored and stored.nights:
        names = [f"{first} (night {n + 1})" for n in range(len(stored.nights.names))]
    return [replace(night, name=name, part=part) for part, name in enumerate(names)]


def _refuse_repeats(nights: Sequence[Night]) -> None:
    real = [{(os.path.realpath(path), n.part): path for path in n.data_files} for n in nights]
    for one, other in combinations(real, 2):
        for key in one.keys() & other.keys():
            raise InputError(
                f"data.nights names {other[key]} twice. Each night needs its own data."
            )


def _beam(written: BeamSetting) -> BeamSetting:
    if not isinstance(written, str):
        return written
    return _word(written, BEAM_WORDS) or _one_file("beam", written, BEAM_WORDS)


def find_nights(data: DataSettings) -> tuple[Night, ...]:
    """Find the files of each night. Data that are not under `nights` are one, and a simulation has none.

    Raises
    ------
    InputError
        If settings do not go together, or a file does not exist.
    """
    if faults := list(_faults(data)):
        raise InputError("\n".join(faults))
    if not data.given:
        return ()
    entries = {f"nights.{n}.": entry for n, entry in enumerate(data.nights or ())} or {"": data}
    found = [
        (f"{prefix}noise", entry.noise or data.noise, night)
        for prefix, entry in entries.items()
        for night in _with_files(data, entry, prefix)
    ]
    nights = [
        replace(night, noise=_noise(key, written, night, several=len(found) > 1))
        for key, written, night in found
    ]
    _refuse_repeats(nights)
    beam = _beam(data.beam)
    return tuple(replace(night, beam=beam) for night in nights)


def side_files(night: Night) -> list[str]:
    """The files of a night's noise and of the beam, if they are files."""
    beam = [night.beam] if isinstance(night.beam, str) and night.beam not in BEAM_WORDS else []
    return [*night.noise_files, *beam]


def night_files(night: Night) -> list[str]:
    """Every file or folder that one night is read from."""
    return [*night.data_files, *night.psf, *side_files(night)]


def user_files(run: Run) -> list[str]:
    """Every file or folder of the user's that the GPR chain reads."""
    if run.nights:
        return list(dict.fromkeys(path for night in run.nights for path in night_files(night)))
    words = ("counts", "gleam", "uniform", "gsm2016", *LAYOUT_FILES)
    written = run.sky.sources.catalogue, run.sky.diffuse.map, run.sky.signal, run.telescope.layout
    return [os.path.expanduser(each) for each in written if each and each not in words]
