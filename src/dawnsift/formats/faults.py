"""Turning what a library raises about a user's file into a message that names it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dawnsift.errors import InputError

LIBRARY_ERRORS = (OSError, EOFError, RuntimeError, ValueError, LookupError, TypeError, Warning)


@contextmanager
def reading(path: str | Path, kind: str) -> Iterator[None]:
    """Turn a library's error inside the block into an `InputError` that names the file.

    `kind` completes the message "cannot be read as ...", as "a FITS image" does.
    """
    try:
        yield
    except InputError:
        raise
    except LIBRARY_ERRORS as error:
        raise InputError(
            f"{path} cannot be read as {kind}. It may be truncated or damaged: {error}"
        ) from None
