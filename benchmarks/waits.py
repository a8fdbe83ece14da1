"""What a user waits for: each command from start to end, and each job's imports."""

import ast
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np

from denoise import GRID, realisations
from timing import programs_clock, row, timed

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"
COMMANDS = {
    "help": ["--help"],
    "check": ["check"],
    "dry_run": ["run", "--dry-run"],
    "denoise": ["denoise", "in.npz", "out.npz"],
}


def seconds(folder, *arguments):
    def run():
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)

    return timed(run, programs_clock)[0]


def imports(script):
    """A script's own imports, after the one that Snakemake puts before them."""
    found = [
        each for each in ast.parse(script.read_text()).body if isinstance(each, ast.ImportFrom)
    ]
    lines = [ast.unparse(each) for each in found if each.module.startswith("dawnsift")]
    if any(each.module in ("_settings", "_engines") for each in found):
        lines.append("import dawnsift.settings.plain, dawnsift.settings.whole")
    return "\n".join(["import snakemake.script", *lines])


def rows(full):
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "in.npz"), delta2=realisations(1)[0][0], **asdict(GRID))
        for name, words in COMMANDS.items():
            yield row(
                f"wait_{name}",
                min(seconds(folder, "-m", "dawnsift", *words) for _ in range(2)),
                None,
                None,
            )
        starts = {
            path.stem: seconds(folder, "-c", imports(path))
            for path in sorted(SCRIPTS.glob("[a-z]*.py"))
        }
    print(", ".join(f"{name} {starts[name]:.2f}" for name in sorted(starts, key=starts.get)))
    yield row("wait_job_start_median", float(np.median(list(starts.values()))), None, None)
    yield row("wait_job_start_slowest", max(starts.values()), None, None)
