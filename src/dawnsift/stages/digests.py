"""The SHA-256 of a user's file or folder. It is remembered, so that large inputs are read once."""

import contextlib
import hashlib
import os
from pathlib import Path

from dawnsift.core.progress import logger
from dawnsift.core.seeds import digest, file_digest
from dawnsift.formats.atomic import atomic

SLOW_BYTES = 10**10  # reading more than this takes long enough to say so


def files_of(path: str | Path) -> list[Path]:
    """The file itself, or else every file in the folder, in order.

    casacore rewrites a table's lock file whenever anyone reads the table, so those are left out.
    """
    if Path(path).is_file():
        return [Path(path)]
    found = (each for each in Path(path).rglob("*") if each.is_file())
    return sorted((each for each in found if each.name != "table.lock"), key=str)


def _read_digest(path: str | Path, files: list[Path]) -> str:
    if Path(path).is_file():
        return file_digest(path)
    listing = "".join(f"{file_digest(each)}  {each.relative_to(path)}\n" for each in files)
    return hashlib.sha256(os.fsencode(listing)).hexdigest()


def content_digest(path: str | Path, memory: str | Path) -> str:
    """A file's SHA-256. A folder's is that of what `sha256sum` prints for its files, in order.

    Parameters
    ----------
    path : path
    memory : path
        A folder in which digests are remembered. One is reused until a file's size or dates
        change. The dates include that of its last change of status, which `cp -p` cannot keep.
    """
    files = files_of(path)
    status = [each.stat() for each in files]
    dated = [(each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in status]
    note = Path(memory, digest(os.path.realpath(path), dated))
    with contextlib.suppress(FileNotFoundError):
        return note.read_text(encoding="ascii")
    if sum(each.st_size for each in status) > SLOW_BYTES:
        logger.warning(f"Reading {path} once, so that any later change to it can be told.")
    found = _read_digest(path, files)
    with contextlib.suppress(OSError), atomic(note) as partial:  # the cache may be read-only
        partial.write_text(found, encoding="ascii")
    return found
