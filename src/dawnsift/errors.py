"""Errors that a user can act on."""


class InputError(ValueError):
    """A file or setting that cannot be used. The message names it and says why."""


class ProgramError(RuntimeError):
    """An outside program is missing, too old, or has failed."""
