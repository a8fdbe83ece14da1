"""The three recipes of docs/architecture.md, followed word for word in a copy of the source."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import yaml

from dawnsift.formats.cube_hdf5 import write_cube
from support import ROOT, gaussian_cube


def examples(page):
    return re.findall(
        r"```(?:python|snakemake)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S
    )


def test_a_kernel_a_setting_and_a_stage_can_be_added(tmp_path):
    clone, folder = tmp_path / "clone", tmp_path / "run"
    for name in ("config", "envs", "profiles", "rules", "scripts", "src"):
        shutil.copytree(ROOT / name, clone / name)
    shutil.copy(ROOT / "Snakefile", clone)
    setting, stage, rule, script = examples("architecture.md")
    kernel = examples("models.md")[0].partition("\n\n\n")[2]
    library = clone / "src" / "dawnsift"
    for path, text in {
        library / "gpr/kernels/foregrounds.py": kernel,
        library / "settings/spectra.py": f"    {setting}",
        library / "stages/gpr.py": stage,
        clone / "rules/spectra.smk": rule,
        clone / "scripts/peak.py": script,
    }.items():
        with path.open("a") as file:
            file.write(f"\n\n{text}")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(clone / "src")}
        subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, check=True)

    folder.mkdir()
    python("-m", "dawnsift.settings.pages")
    assert "| `spectrum.floor_mk2` | `0` | mK2 |" in (clone / "config/README.md").read_text()
    freq = 150e6 + 2e5 * np.arange(16)
    write_cube(folder / "a.h5", gaussian_cube(np.random.default_rng(0), np.eye(16), freq, 1.0))
    mine = {"data": {"cube": "a.h5"}, "spectrum": {"floor_mk2": 3, "taper": "none"}}
    mine["gpr"] = {"fit": ["analytic"], "models": {"analytic": {"intrinsic": {"kernel": "cauchy"}}}}
    (folder / "mine.yaml").write_text(yaml.safe_dump(mine))
    python("-m", "dawnsift", "run", "results/demo/peak.txt", "--configfile", "mine.yaml")
    assert "h/Mpc, with the taper none" in (folder / "results/demo/peak.txt").read_text()
