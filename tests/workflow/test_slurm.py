"""`--profile slurm` on a real one-node cluster, with each rule in its own conda environment.

It uses OSKAR and PolyChord where they are installed, and the embedded engines in their place if not.
"""

import ast
import contextlib
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from dawnsift.formats.fits_image import read_image
from dawnsift.settings.plain import overlaid
from support import POLYCHORD, RELEASED, ROOT, needs_polychord, needs_program, workflow

pytestmark = [
    pytest.mark.skipif(os.geteuid() != 0, reason="starting SLURM needs root"),
    needs_program("slurmctld"),
    needs_program("wsclean"),
]
OSKAR = shutil.which("oskar_sim_interferometer")
# The whole chain has 56 jobs and builds 21cmFAST again, which takes too long for CI.
WHOLE_CHAIN = os.environ.get("DAWNSIFT_WHOLE_CHAIN")
IMAGE = "results/tiny/images/deconvolved/diffuse.fits"
OVERLAY = {
    "engines": {"visibilities": "oskar" if OSKAR else "embedded", "imaging": "wsclean"},
    "programs": {"oskar": {"gpu": True}, "polychord": {"python": POLYCHORD or "python"}},
    "cluster": {"partition": "main", "gpu_partition": "gpu"},
    "gpr": {
        "fit": ["wedge"],
        "sampler": {"engine": "polychord" if POLYCHORD else "hamiltonian", "live_points": 50},
    },
    "subtraction": {"count_loss": False},  # each job waits for the scheduler
    "jobs": {"channels": 16, "keep_visibilities": False},
}


@pytest.fixture(scope="module")
def conda(tmp_path_factory):
    """Where the rules' environments are built."""
    return Path(os.environ.get("SNAKEMAKE_CONDA_PREFIX") or tmp_path_factory.mktemp("conda"))


@contextlib.contextmanager
def cluster_in(folder, conda):
    """Start a cluster, and give a function that runs the workflow on it, and one that lists its jobs."""
    script = ROOT / "tests" / "workflow" / "cluster.sh"

    def run(where, target, **changes):
        quick = ["--slurm-init-seconds-before-status-checks", "1", "--retries", "0"]
        profile = ["--profile", "slurm", "--conda-prefix", conda]
        workflow(where, target, *profile, *quick, overlay=overlaid(OVERLAY, changes))

    def jobs():
        listed = subprocess.check_output(["scontrol", "-o", "show", "job"], text=True)
        return {re.search(r"slurm_logs/rule_(\w+)", job)[1]: job for job in listed.splitlines()}

    try:
        subprocess.run([script, "start", folder], check=True)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PATH", f"{folder / 'bin'}:{os.environ['PATH']}")
            yield run, jobs
    finally:
        subprocess.run([script, "stop", folder], check=True)


@pytest.fixture(scope="module")
def run(tmp_path_factory, conda):
    """The folder of two finished runs, and the scheduler's record of each job by its rule.

    One observes and deconvolves the diffuse sky, and the other takes a user's cube to its summary.
    """
    folder = tmp_path_factory.mktemp("run")
    own = {"data": {"cube": str(RELEASED / "cubes/data.h5"), "flag_outliers": False}}
    with cluster_in(tmp_path_factory.mktemp("slurm"), conda) as (start, jobs):
        start(folder, IMAGE)
        start(folder, "results/own/summary.json", name="own", gpr={"fit": ["analytic"]}, **own)
        return folder, jobs()


def test_runs_finish_with_each_job_on_the_scheduler(run):
    folder, jobs = run
    summary = json.loads((folder / "results/own/summary.json").read_text())
    assert set(summary["models"]["analytic"]["samplers"].values()) <= {
        OVERLAY["gpr"]["sampler"]["engine"],
        "nautilus",
    }
    assert read_image(folder / IMAGE).data.std() > 0
    assert all("JobState=COMPLETED" in job for job in jobs.values())
    assert "Partition=main" in jobs["diffuse_sky"] and "MinMemoryNode=" in jobs["diffuse_sky"]
    assert not list(folder.glob("results/tiny/visibilities/*/*.ms"))


@pytest.mark.skipif(not WHOLE_CHAIN, reason="DAWNSIFT_WHOLE_CHAIN is not set")
def test_whole_chain_finishes(tmp_path, tmp_path_factory, conda):
    with cluster_in(tmp_path_factory.mktemp("slurm"), conda) as (start, jobs):
        start(tmp_path, "gpr")
        assert all("JobState=COMPLETED" in job for job in jobs().values())
    subtraction = json.loads((tmp_path / "results/tiny/summary.json").read_text())["subtraction"]
    assert subtraction["std_after_k"] < subtraction["std_before_k"] / 2


@needs_program("oskar_sim_interferometer")
def test_scheduler_records_the_gpu_request(run):
    assert "TresPerJob=gres:gpu:1" in run[1]["observe"] and "Partition=gpu" in run[1]["observe"]
    assert "gres:gpu" not in run[1]["deconvolve"]


@needs_polychord
def test_scheduler_records_the_mpi_ranks(run):
    assert "NumTasks=2" in run[1]["fit"]


# Modules that load only for some settings, and the environments that have to hold what they import.
ON_DEMAND = {
    "dawnsift.sampling.polychord": (),
    "dawnsift.denoise.published": (),
    "dawnsift.denoise.score": ("torch",),
    "dawnsift.sky.reionisation": ("cosmology",),
    "dawnsift.formats.weights": ("torch", "analysis", "cosmology"),
}


def imports_of(path, seen):
    """Every module that a script can import, even inside functions, following our own."""
    for node in ast.walk(ast.parse(path.read_text())):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        for name in names:
            files = [ROOT / "src" / f"{name.replace('.', '/')}.py", ROOT / "scripts" / f"{name}.py"]
            own = next((file for file in files if file.exists()), None)
            if own and name not in seen:
                seen[name] = False
                imports_of(own, seen)
            elif not name.startswith(("dawnsift", "_", "pydantic")):  # only the host checks configs
                seen[getattr(node, "module", name)] = True
    return seen


def test_each_environment_imports_what_its_rules_use_outside_snakemake(run, tmp_path, conda):
    """Without the whole chain, only the two environments of the short runs are built."""
    if WHOLE_CHAIN:
        workflow(tmp_path, "--sdm", "conda", "--conda-prefix", conda, "--conda-create-envs-only")
    prefixes = {file.read_text(): file.with_suffix("") for file in conda.glob("*.yaml")}
    rules = "".join(file.read_text() for file in ROOT.glob("rules/*.smk"))
    rules = rules.replace("    TORCH_ENV", '    "../envs/torch.yaml"')
    wanted = {}
    for env, script in re.findall(
        r'"\.\./(envs/\w+\.yaml)"(?:(?!rule ).)*?"\.\./(scripts/\w+\.py)"', rules, re.S
    ):
        unused = [name for name, envs in ON_DEMAND.items() if Path(env).stem not in envs]
        imports_of(ROOT / script, wanted.setdefault(env, dict.fromkeys(unused, False)))
    assert len(wanted) == 5
    for env in wanted if WHOLE_CHAIN else ("envs/radio.yaml", "envs/analysis.yaml"):
        python = prefixes[(ROOT / env).read_text()] / "bin" / "python"
        outside = ", ".join(name for name, is_outside in wanted[env].items() if is_outside)
        subprocess.run([python, "-I", "-c", f"import {outside}"], check=True)
        subprocess.run([python, "-I", "-m", "pip", "check"], check=True)
