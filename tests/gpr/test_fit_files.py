"""Fits as jobs run them: killed and resumed, and by PolyChord over MPI."""

import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.gpr.fit import fit_files
from dawnsift.settings.gpr import SamplerSettings
from dawnsift.settings.plain import plain
from dawnsift.settings.tasks import FitTask
from dawnsift.stages.records import Recipe
from support import POLYCHORD, ROOT, config, gaussian_cube, needs_polychord

FREQ = 122e6 + 1e5 * np.arange(100)
SMOOTH = {"kernel": "rbf", "variance": ["log10_uniform", -1, 1], "length_mhz": ["uniform", 2, 6]}
FIT = """
import json, sys
from dawnsift.sampling import nested
nested.REPORT_SECONDS = 0.5
from dawnsift.gpr.fit import fit_files
from dawnsift.settings.plain import restore
from dawnsift.settings.tasks import FitTask
fit_files(restore(FitTask, json.loads(sys.argv[1])), sys.argv[2], sys.argv[3:])
"""


def task(engine, **changes):
    components = {
        "smooth": SMOOTH | changes,
        "noise": {"kernel": "noise", "scale": ["uniform", 0.5, 2]},
    }
    samples = 8000 if engine == "hamiltonian" else 1000  # so that it lasts long enough to be killed
    sampler = SamplerSettings(engine, live_points=200, effective_samples=samples)
    return FitTask(components, config().cube, sampler, seed=1)


@pytest.fixture
def cube(tmp_path):
    covariance = np.exp(-0.5 * (np.subtract.outer(FREQ, FREQ) / 4e6) ** 2)
    write_cube(
        tmp_path / "cube.h5", gaussian_cube(np.random.default_rng(1), covariance, FREQ, 1e-2)
    )
    return tmp_path / "cube.h5"


def start(settings, record, cube):
    arguments = [sys.executable, "-c", FIT, json.dumps(plain(settings)), record, cube]
    if settings.sampler.engine == "polychord":
        recipe = Recipe("fit", {}, 1, {}, {"task": settings}, [cube])
        ranks = ["mpiexec", "-n", "2", POLYCHORD, ROOT / "scripts" / "mpi_rank.py"]
        arguments = [*ranks, json.dumps(plain(recipe)), cube.with_name("digests"), record]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, start_new_session=True)


def finish(process, record):
    output, _ = process.communicate(timeout=600)
    assert process.returncode == 0
    return json.loads(record.read_text()) | {"output": output}


def kill_once_it_has_a_checkpoint(process, record, pattern, size):
    while not any(
        file.stat().st_size > size for file in record.parent.glob(f"checkpoints/*/{pattern}")
    ):
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGTERM)
    process.communicate()
    assert not record.exists()


def agree(a, b):
    return abs(a["log_z"] - b["log_z"]) <= 3 * np.hypot(a["log_z_err"], b["log_z_err"])


@pytest.mark.parametrize(
    ("engine", "pattern", "size"),
    [
        ("hamiltonian", "replay", 40_000),
        ("nautilus", "nautilus.h5", 0),
        pytest.param("polychord", "run.resume", 0, marks=needs_polychord),
    ],
)
def test_killed_fit_resumes_and_all_samplers_agree(tmp_path, cube, engine, pattern, size):
    whole, killed = tmp_path / "whole" / "fit.json", tmp_path / "killed fit" / "fit.json"
    expected = finish(start(task(engine), whole, cube), whole)
    kill_once_it_has_a_checkpoint(start(task(engine), killed, cube), killed, pattern, size)
    resumed = finish(start(task(engine), killed, cube), killed)
    assert resumed["sampler"] == engine and agree(resumed, expected)
    assert (
        "Resuming" in resumed["output"]
        if engine == "polychord"
        else resumed["calls"] < expected["calls"]
    )
    assert not killed.with_name("checkpoints").exists()
    fit_files(replace(task("hamiltonian"), seed=2), whole, [cube])
    assert agree(json.loads(whole.read_text()), resumed)


@pytest.mark.parametrize("change", ["prior", "data"])
def test_checkpoint_of_other_priors_or_data_is_never_used(tmp_path, cube, change):
    record, fresh = tmp_path / "a" / "fit.json", tmp_path / "b" / "fit.json"
    kill_once_it_has_a_checkpoint(
        start(task("hamiltonian"), record, cube), record, "replay", 20_000
    )
    changed = (
        task("hamiltonian", length_mhz=["uniform", 1, 9])
        if change == "prior"
        else task("hamiltonian")
    )
    if change == "data":
        write_cube(cube, gaussian_cube(np.random.default_rng(2), np.ones((100, 100)), FREQ, 1e-2))
    for path in (record, fresh):
        fit_files(changed, path, [cube])
    assert record.read_text() == fresh.read_text()


@needs_polychord
def test_likelihood_that_raises_on_one_rank_ends_the_job(tmp_path):
    script = f"""
import pathlib, runpy, numpy
from mpi4py import MPI
runpy.run_path({str(ROOT / "scripts" / "_library.py")!r})
from dawnsift.sampling.polychord import polychord_sample
def likelihood(points):
    if MPI.COMM_WORLD.Get_rank() == 1:
        raise ValueError("broken on one rank")
    return numpy.zeros(1)
polychord_sample(likelihood, 2, 1, 50, pathlib.Path("chains"), 10**6)
"""
    command = ["mpiexec", "-n", "2", POLYCHORD, "-c", script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode != 0 and "broken on one rank" in done.stderr
