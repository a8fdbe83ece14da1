"""The `data` settings: which go together, and the files that they name."""

import glob
import os
from collections.abc import Iterator
from itertools import pairwise

from dawnsift.errors import InputError
from dawnsift.gpr.specification import suggestion
from dawnsift.ingest import CHANNEL_DIFFERENCES, NOISE_WORDS, STOKES_V, TIME_DIFFERENCES
from dawnsift.ingest.beams import BEAM_WORDS
from dawnsift.telescope.array import LAYOUT_FILES
from dawnsift.units import Settings

# Each way in, and the settings that only it takes.
WAYS = {
    "cube": (),
    "images": ("psf", "treat_as_dirty"),
    "visibilities": ("column", "field", "subtract"),
}
NOISES = {
    "cube": (CHANNEL_DIFFERENCES,),
    "images": (STOKES_V, CHANNEL_DIFFERENCES),
    "visibilities": NOISE_WORDS,
}
MOST_FILES = 4096  # of one setting


def is_simulated(config: Settings) -> bool:
    return not any(config["data"][way] for way in WAYS)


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


def _noise(written: str | list[str] | None, way: str) -> str | list[str] | None:
    known = f"a noise cube or {' or '.join(NOISES[way])}"
    if written is None:
        if way == "images":
            raise InputError(f"data.images need data.noise: noise images, {known}.")
        return TIME_DIFFERENCES if way == "visibilities" else None
    if word := _word(written, NOISE_WORDS):
        if word not in NOISES[way]:
            raise InputError(f"data.noise: data.{way} cannot give {word}. Use {known}.")
        return word
    if way == "images":
        return _files("noise", written, NOISES[way])
    return [_one_file("noise", written, NOISES[way])]


def _faults(data: Settings, ways: list[str]) -> Iterator[str]:
    if len(ways) > 1:
        yield f"data.{ways[0]} and data.{ways[1]} are both set. Keep one."
    for key, value in data.items():
        needed = [way for way, own in WAYS.items() if key in own] or list(WAYS)
        if (value or (key == "field" and value == 0)) and not set(needed) & set(ways):
            yield f"data.{key} needs data.{' or data.'.join(needed)}."
    for key in ("bands_mhz", "flagged_mhz"):
        if any(isinstance(each, list) and each[0] > each[1] for each in data[key]):
            yield f"data.{key}: each range must ascend."
    if data["team"] and not data["bands_mhz"]:
        yield "data.team needs data.bands_mhz, such as [[106, 121], [121, 136]]: they name its files."


def resolved(data: Settings) -> Settings:
    """The settings with each file in a list, each word in lower case, and a `name` for messages."""
    ways = [way for way in WAYS if data[way]]
    if faults := list(_faults(data, ways)):
        raise InputError("\n".join(faults))
    if not ways:
        return data
    data = data | {
        key: _files(key, data[key]) for key in ("images", "psf", "visibilities") if data[key]
    }
    if data["cube"]:
        data["cube"] = _one_file("cube", data["cube"])
    if data["beam"]:
        data["beam"] = _word(data["beam"], BEAM_WORDS) or _one_file(
            "beam", data["beam"], BEAM_WORDS
        )
    first, *others = data["images"] or data["visibilities"] or [data["cube"]]
    name = f"{first} (and {len(others)} more)" if others else first
    return data | {"noise": _noise(data["noise"], ways[0]), "name": name}


def side_files(data: Settings) -> list[str]:
    """The files of the noise and the beam, if they are files."""
    noise = data["noise"] if isinstance(data["noise"], list) else []
    return noise + ([] if data["beam"] in (None, *BEAM_WORDS) else [data["beam"]])


def user_files(config: Settings) -> list[str]:
    """Every file or folder of the user's that the GPR chain reads."""
    data, sky = config["data"], config["sky"]
    if not is_simulated(config):
        own = data["images"] or data["visibilities"] or [data["cube"]]
        return [*own, *(data["psf"] or []), *side_files(data)]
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
