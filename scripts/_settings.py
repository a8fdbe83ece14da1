"""The settings that this job's rule declares. Reading any other raises an `AttributeError`."""

from _job import job, recipe

from dawnsift.settings.plain import restore
from dawnsift.settings.whole import Run

# These change no result, so every job may read them, and no rule declares them.
_undeclared = {key: job.config[key] for key in ("programs", "downloads")}
settings = restore(Run, recipe.settings | _undeclared)
