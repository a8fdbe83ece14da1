"""Kernels that numba compiles once, for all of the jobs and machines that share a cache."""

import contextlib
from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import caching

from dawnsift.core.seeds import digest


class _Files(caching.IndexDataCacheFile):  # type: ignore[misc]
    """One file for each signature, processor and source, named after them.

    numba's own numbers its files, and keeps an index. Two jobs that compile at once can take the
    same number, and later jobs then run code that was made for other types or another processor.
    """

    def _name(self, key: Any) -> str:
        own = digest(repr((self._version, self._source_stamp, key)))
        return f"{self._index_name[:-4]}.{own}.nbc"

    def save(self, key: Any, data: Any) -> None:
        self._save_data(self._name(key), data)

    def load(self, key: Any) -> Any:
        with contextlib.suppress(FileNotFoundError):
            return self._load_data(self._name(key))


def kernel[F: Callable[..., Any]](**options: bool) -> Callable[[F], F]:
    """`numba.njit` with a cache. Where no folder can be written, each process compiles afresh."""

    def compile_lazily(function: F) -> F:
        made = numba.njit(nogil=True, **options)(function)
        with contextlib.suppress(RuntimeError):  # numba found no such folder
            made.enable_caching()
            made._cache._cache_file.__class__ = _Files
        return cast(F, made)

    return compile_lazily
