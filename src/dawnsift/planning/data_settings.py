"""The `data` settings: which go together, and the files that they name."""

import glob
import os
from collections.abc import Iterator
from itertools import combinations, pairwise

from dawnsift.core.units import Settings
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
from dawnsift.telescope.layouts import LAYOUT_FILES

# Each way in, and the settings that only it takes.
WAYS = {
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
# What an entry of `data.nights` may set for itself. The rest is shared.
OWN_KEYS = (*WAYS, "psf", "noise", "column", "field")
MOST_FILES = 4096  # of one setting

type Noise = str | list[str] | dict[str, list[str]] | None


def is_simulated(config: Settings) -> bool:
    return not any(config["data"][key] for key in (*WAYS, "nights"))


def subtracts_sources(config: Settings) -> bool:
    """Whether dawnsift does the subtraction itself, so that an injection can pass through it."""
    return is_simulated(config) or bool(config["data"]["subtract"])


def nights_of(data: Settings) -> list[Settings]:
    """Each night's whole `data` settings, once they are `resolved`. A single way in is one night."""
    return [data | night | {"nights": None} for night in data["nights"] or []]


def _files(key: str, written: str | list[str], words: tuple[str, ...] = ()) -> list[str]:
    """In sorted order. A pattern passes over WSClean's MFS image, which is of the whole band."""
    found = []
    for path in map(os.path.expanduser, [written] if isinstance(written, str) else written):
        matches = [path] if os.path.exists(path) else glob.glob(path)
        matches = [
            each for each in matches if each == path or "-MFS-" not in os.path.basename(each)
        ]
        if not matches:
            hint = f" {suggestion(path, list(words))}" if words and "." not in path else ""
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
    return sorted(found)


def _one_file(key: str, written: str | list[str], words: tuple[str, ...] = ()) -> str:
    first, *others = _files(key, written, words)
    if others:
        raise InputError(f"data.{key} takes one file, but names {first} and {others[0]}.")
    return first


def _word(written: object, words: tuple[str, ...]) -> str | None:
    word = str(written).strip().lower().replace("-", "_").replace(" ", "_")
    return word if word in words else None


def _noise_files(key: str, written: str | list[str], way: str) -> list[str]:
    """Noise images may be many files, but a cube is one."""
    if way == "images":
        return _files(key, written, NOISES[way])
    return [_one_file(key, written, NOISES[way])]


def _noise(prefix: str, night: Settings, way: str, several: bool) -> Noise:
    """None stands for the noise that one of our own cubes holds."""
    written, key = night["noise"], f"{prefix}noise"
    words = [each for each in NOISES[way] if several or each != NIGHT_DIFFERENCES]
    known = f"a noise cube or {' or '.join(words)}"
    if written is None:
        if way == "visibilities":
            return TIME_DIFFERENCES
        if several and (way == "images" or own_cube(night["cube"]) is None):
            return NIGHT_DIFFERENCES
        if way == "images":
            raise InputError(f"data.images need data.noise: noise images, {known}.")
        return None
    if isinstance(written, dict):
        return {half: _noise_files(f"{key}.{half}", each, way) for half, each in written.items()}
    if word := _word(written, NOISE_WORDS):
        if word not in words:
            giver = f"data.{way}" if word not in NOISES[way] else "one night"
            raise InputError(f"data.{key}: {giver} cannot give {word}. Use {known}.")
        return word
    return _noise_files(key, written, way)


def _is_set(key: str, value: object) -> bool:
    return bool(value) or (key == "field" and value == 0)


def _way_faults(settings: Settings, prefix: str, ways: set[str]) -> Iterator[str]:
    """`settings` are all of `data`, or one entry of its nights. `ways` are those that they serve."""
    given = [f"data.{prefix}{key}" for key in (*WAYS, "nights") if settings.get(key)]
    if len(given) > 1:
        yield f"{given[0]} and {given[1]} are both set. Keep one."
    for key, value in settings.items():
        needed = [way for way, own in WAYS.items() if key in own] or list(WAYS)
        if key not in ("nights", "flag_outliers") and _is_set(key, value) and not ways & {*needed}:
            others = " or ".join(f"data.{prefix}{way}" for way in needed)
            yield f"data.{prefix}{key} needs {others}."


def _faults(data: Settings) -> Iterator[str]:
    entries = data["nights"] or []
    ways = [{way for way in WAYS if each.get(way)} for each in entries or [data]]
    yield from _way_faults(data, "", set().union(*ways))
    for number, (entry, own) in enumerate(zip(entries, ways, strict=False)):
        if not own:
            yield f"data.nights.{number} needs cube, images or visibilities."
        yield from _way_faults(entry, f"nights.{number}.", own or set(WAYS))
    if data["subtract"] and entries and any(own != {"visibilities"} for own in ways):
        yield "data.subtract needs visibilities for every one of data.nights."
    for key in ("bands_mhz", "flagged_mhz"):
        if any(isinstance(each, list) and each[0] > each[1] for each in data[key]):
            yield f"data.{key}: each range must ascend."
    if data["team"] and not data["bands_mhz"]:
        yield "data.team needs data.bands_mhz, such as [[106, 121], [121, 136]]: they name its files."


def _with_files(data: Settings, entry: Settings, prefix: str) -> Iterator[Settings]:
    """An entry with its files found, and a `name` for messages. A cube of ours may give several."""
    night = {key: data[key] if entry.get(key) is None else entry[key] for key in OWN_KEYS}
    night["psf"] = night["psf"] if night["images"] else None
    for key in ("images", "psf", "visibilities"):
        night[key] = night[key] and _files(prefix + key, night[key])
    night["cube"] = night["cube"] and _one_file(f"{prefix}cube", night["cube"])
    first, *others = night["images"] or night["visibilities"] or [night["cube"]]
    stored = own_cube(night["cube"]) if night["cube"] else None
    names = [f"{first} (and {len(others)} more)" if others else first]
    if stored and stored.nights:
        names = [f"{first} (night {n + 1})" for n in range(len(stored.nights.names))]
    for part, name in enumerate(names):
        yield night | {"name": name, "part": part}


def _data_files(night: Settings) -> list[str]:
    return list(night["images"] or night["visibilities"] or [night["cube"]])


def _refuse_repeats(nights: list[Settings]) -> None:
    real = [{(os.path.realpath(path), n["part"]): path for path in _data_files(n)} for n in nights]
    for one, other in combinations(real, 2):
        for key in one.keys() & other.keys():
            raise InputError(
                f"data.nights names {other[key]} twice. Each night needs its own data."
            )


def resolved(data: Settings) -> Settings:
    """The settings with every way in as an entry of `nights`, each file found, and a `name`."""
    if faults := list(_faults(data)):
        raise InputError("\n".join(faults))
    if is_simulated({"data": data}):
        return data
    prefixes = [f"nights.{number}." for number in range(len(data["nights"] or []))] or [""]
    entries: list[Settings] = data["nights"] or [{}]
    found = [
        (prefix, night)
        for prefix, entry in zip(prefixes, entries, strict=True)
        for night in _with_files(data, entry, prefix)
    ]
    for prefix, night in found:
        way = next(way for way in WAYS if night[way])
        night["noise"] = _noise(prefix, night, way, several=len(found) > 1)
    nights, beam = [night for _, night in found], data["beam"]
    _refuse_repeats(nights)
    if isinstance(beam, str):
        beam = _word(beam, BEAM_WORDS) or _one_file("beam", beam, BEAM_WORDS)
    name = nights[0]["name"] + f" (the first of {len(nights)} nights)" * (len(nights) > 1)
    return data | dict.fromkeys(WAYS) | {"nights": nights, "beam": beam, "name": name}


def side_files(night: Settings) -> list[str]:
    """The files of a night's noise and of the beam, if they are files."""
    noise, beam = night["noise"], night["beam"]
    lists = list(noise.values()) if isinstance(noise, dict) else [noise] * isinstance(noise, list)
    is_file = isinstance(beam, str) and beam not in BEAM_WORDS
    return [path for paths in lists for path in paths] + [beam] * is_file


def night_files(night: Settings) -> list[str]:
    """Every file or folder that one night's `data` settings name."""
    return [*_data_files(night), *(night["psf"] or []), *side_files(night)]


def user_files(config: Settings) -> list[str]:
    """Every file or folder of the user's that the GPR chain reads."""
    data, sky = config["data"], config["sky"]
    if not is_simulated(config):
        return list(dict.fromkeys(path for night in nights_of(data) for path in night_files(night)))
    words = (None, "counts", "gleam", "uniform", "gsm2016", *LAYOUT_FILES)
    written = sky["sources"]["catalogue"], sky["diffuse"]["map"], sky["signal"]
    return [
        os.path.expanduser(each)
        for each in (*written, config["telescope"]["layout"])
        if each not in words
    ]


def stamp(path: str) -> list[int]:
    """What changes when a file does, or any table of a Measurement Set, whose folder's date does not."""
    inside = [entry.path for entry in os.scandir(path)] if os.path.isdir(path) else [path]
    known = [os.stat(each) for each in inside if not each.endswith("table.lock")]
    return [sum(each.st_size for each in known), max(each.st_mtime_ns for each in known)]
