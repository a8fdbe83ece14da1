"""Functions that numba compiles once, for all of the jobs and machines that share a cache.

numba's own cache cannot be shared. Two jobs that compile at once can give their files the same
number, and later jobs then run code that was made for other types or for another processor. So each
process gives numba a private folder. What is shared is one archive of that folder for each module,
which is replaced whole, and whose checksums show any damage.
"""

import atexit
import contextlib
import inspect
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba

from dawnsift.core.seeds import digest


def _shared_folder() -> Path:
    """The workflow sets `NUMBA_CACHE_DIR` to a folder in its own cache."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("NUMBA_CACHE_DIR") or Path(home, "dawnsift")).absolute()


def _dates(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.nb?")}


def _share(private: Path, archive: Path, before: dict[Path, int]) -> None:
    """Replace the archive if this process compiled anything, and if the cache can be written."""
    if _dates(private) != before:
        with contextlib.suppress(OSError):
            archive.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=archive.parent) as beside:
                Path(shutil.make_archive(f"{beside}/new", "zip", private)).replace(archive)
    shutil.rmtree(private, ignore_errors=True)


@cache
def _private_folder(source: str) -> Path:
    """A folder that holds whatever has been compiled from a module's `source` file."""
    archive = _shared_folder() / f"{Path(source).stem}-{digest(source, numba.__version__)}.zip"
    private = Path(tempfile.mkdtemp(prefix="dawnsift-"))
    try:
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(private)
    except (OSError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error):
        shutil.rmtree(private)  # the archive is absent or damaged, so all is compiled afresh
    atexit.register(_share, private, archive, _dates(private))
    return private


def kernel[F: Callable[..., Any]](**options: bool) -> Callable[[F], F]:
    """A decorator that is `numba.njit` with these `options`, and with a shared cache."""

    def compile_lazily(function: F) -> F:
        usual = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(_private_folder(inspect.getfile(function)))
        try:
            return cast(F, numba.njit(nogil=True, cache=True, **options)(function))
        finally:
            numba.config.CACHE_DIR = usual

    return compile_lazily
