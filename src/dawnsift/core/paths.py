"""Where the workflow's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# The workflow is inside the package in a wheel, and above it in a checkout.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]
