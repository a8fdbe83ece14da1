"""The wheel, installed over this environment and used in an empty folder."""

import os
import subprocess
import sys

import numpy as np
import yaml

from dawnsift.formats.cube_hdf5 import write_cube
from support import ROOT, gaussian_cube


def test_wheel_fits_a_cube_and_denoises_and_writes_only_in_its_folder(tmp_path):
    venv, home, folder = tmp_path / "venv", tmp_path / "home", tmp_path / "my field"
    home.mkdir()
    folder.mkdir()
    kept = {name: value for name, value in os.environ.items() if name.endswith("_NUM_THREADS")}
    env = kept | {"HOME": str(home), "PATH": os.pathsep.join([str(venv / "bin"), os.defpath])}

    def run(*command, cwd=folder):
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-6000:]
        return done.stdout

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", venv)
    (wheel,) = tmp_path.glob("*.whl")
    run("python", "-m", "pip", "install", "--no-index", "--no-cache-dir", "-I", "--no-deps", wheel)
    assert run("python", "-c", "import dawnsift; print(dawnsift.__file__)").startswith(str(venv))
    installed = set(venv.rglob("*"))

    run("dawnsift", "init")
    again = subprocess.run(["dawnsift", "init"], cwd=folder, env=env, capture_output=True)
    assert again.returncode and b"config.yaml exists" in again.stderr

    rng, freq = np.random.default_rng(0), 150e6 + 2e5 * np.arange(24)
    apart = np.abs(freq[:, None] - freq) / 1e6
    sky = np.exp(-((apart / 20) ** 2)) + 1e-4 * np.exp(-apart / 0.5)
    write_cube(folder / "cube.h5", gaussian_cube(rng, sky, freq, 1e-5))
    mine = {"data": {"cube": "cube.h5", "beam": "none"}, "gpr": {"fit": ["analytic"]}}
    mine["gpr"]["sampler"] = {"live_points": 100, "effective_samples": 200}
    (folder / "mine.yaml").write_text(yaml.safe_dump(mine))
    run("dawnsift", "run", "--cores", "1", "--configfile", "config.yaml", "mine.yaml")
    assert "analytic" in (folder / "results/my-run/report.html").read_text()
    assert (folder / "results/my-run/figures/gpr-09-recovered-spectra.pdf").exists()

    np.save(folder / "box.npy", rng.standard_normal((16, 16, 16)))
    run("dawnsift", "denoise", "box.npy", "out.npz", "--box-mpc", "100")
    assert np.nanmin(np.load(folder / "out.npz")["sigma"]) > 0
    assert not list(home.iterdir()) and set(venv.rglob("*")) == installed
