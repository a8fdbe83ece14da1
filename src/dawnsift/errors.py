"""Errors that a user can act on."""

from collections.abc import Collection
from difflib import get_close_matches


class InputError(ValueError):
    """A file or setting that cannot be used. The message names it and says why."""


class ProgramError(RuntimeError):
    """An outside program is missing, too old, or has failed."""


def suggestion(word: object, known: Collection[str]) -> str:
    """The end of a message about an unknown word."""
    nearest = get_close_matches(str(word).lower(), known, 1, 0.5)
    return f"Did you mean {nearest[0]}?" if nearest else f"Known: {', '.join(sorted(known))}."
