"""Where the workflow's own files are, and whether a user's file has changed."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# The workflow is inside the package in a wheel, and above it in a checkout.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]


def stamp(path: str) -> tuple[int, int]:
    """The size in bytes and the date in nanoseconds of a file, or of the files in a folder.

    A Measurement Set is a folder, whose own date does not change when its tables do.
    """
    inside = [entry.path for entry in os.scandir(path)] if os.path.isdir(path) else [path]
    known = [os.stat(each) for each in inside if not each.endswith("table.lock")]
    return sum(each.st_size for each in known), max(each.st_mtime_ns for each in known)
