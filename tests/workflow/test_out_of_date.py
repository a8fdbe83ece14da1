"""What reruns, and what a report may show, once settings or files have changed."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest

from dawnsift.core.seeds import file_digest
from dawnsift.formats.cube_hdf5 import read_cube, write_cube
from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.inference.measurements import Measurements
from support import gaussian_cube, planned, workflow

pytestmark = pytest.mark.xdist_group("run")
AFTER_FIT = dict.fromkeys(
    ["recover", "compare", "gpr_figures", "posterior_figures", "summary", "report", "gpr"], 1
)


def write_own_cube(path):
    freq = 150e6 + 2e5 * np.arange(16)
    write_cube(path, gaussian_cube(np.random.default_rng(0), np.eye(16), freq, 1.0))


def test_copy_without_its_dates_or_its_cache_is_up_to_date(folder, tmp_path):
    subprocess.run(["cp", "-r", folder / "results", tmp_path], check=True)
    os.utime(tmp_path / "results/tiny/sky/signal.fits")  # as if it had been copied last
    assert "Nothing to be done" in workflow(tmp_path, overlay={"cluster": {"account": "other"}})


def test_changing_one_prior_reruns_only_that_model(copy):
    change = {"gpr": {"models": {"analytic": {"signal": {"length_mhz": ["uniform", 0.1, 1]}}}}}
    plan = workflow(copy, "gpr", "-n", overlay=change)
    assert planned(plan) == {"fit": 2, **AFTER_FIT, "total": 9} and "settings-changed" in plan
    change = {"gpr": {"models": {"wedge": {"mixing": {"wedge_angle_rad": ["uniform", 0, 1]}}}}}
    jobs = planned(workflow(copy, "gpr", "-n", overlay=change))
    assert jobs == {"fit": 4, **AFTER_FIT, "total": 11}


def test_rerunning_one_model_touches_nothing_upstream(folder):
    fits = [f"results/tiny/gpr/fits/{dataset}/wedge/fit.json" for dataset in ("data", "null")]
    jobs = planned(workflow(folder, "gpr", "-n", "--forcerun", *fits))
    assert jobs == {"fit": 2, **AFTER_FIT, "total": 9}


def test_new_beam_changes_a_copy_that_lacks_snakemakes_own_records(tmp_path):
    write_own_cube(tmp_path / "a.h5")
    target, squares = "results/tiny/cubes/data.h5", []
    for beam in ("none", "ska_low"):
        workflow(tmp_path, target, overlay={"data": {"cube": "a.h5", "beam": beam}})
        squares.append(read_cube(tmp_path / target).beam_mean_square)
        shutil.rmtree(tmp_path / ".snakemake")
    assert squares[0] == 1 and squares[1] < 0.8


def test_catalogue_and_table_of_limits_are_read_again_though_their_dates_are_older(tmp_path):
    overlay = {"sky": {"sources": {"catalogue": "sky.csv"}}, "inference": {"data": "limits.csv"}}
    sky, limits = "results/tiny/sky/sources.catalogue.fits", "results/tiny/inference/data.npz"
    for value, date in ((3, 2e6), (5, 1e6)):
        for name, text in {
            "sky.csv": f"ra_deg,dec_deg,flux_150mhz_jy,spectral_index\n0,-30,{value},0\n",
            "limits.csv": f"z,k_h_mpc,delta2,sigma\n7.5,0.4,{value},1\n",
        }.items():
            (tmp_path / name).write_text(text)
            os.utime(tmp_path / name, (date, date))
        workflow(tmp_path, sky, limits, overlay=overlay)
        assert read_catalogue(tmp_path / sky).flux_jy.tolist() == [value]
        assert Measurements.read(tmp_path / limits).delta2.tolist() == [value]


def test_report_leaves_out_a_posterior_of_another_prior(copy):
    results = copy / "results" / "tiny"
    assert "<h2>Inference" in (results / "report.html").read_text()
    workflow(copy, "gpr", overlay={"inference": {"free": {"log_f_esc": ["uniform", -2, -1]}}})
    page, summary = (results / "report.html").read_text(), (results / "summary.json").read_text()
    assert "<h2>Inference" not in page and "inference" not in json.loads(summary)
    assert "<h2>The denoiser" in page  # which is still up to date
    assert (results / "outdated/figures/denoiser-10-posteriors.png").exists()


def test_own_data_cannot_overwrite_a_simulation(copy):
    def files():
        return {path: file_digest(path) for path in copy.glob("results/**/*.*") if path.is_file()}

    write_own_cube(copy / "a.h5")
    before = files()
    said = workflow(copy, overlay={"data": {"cube": "a.h5"}}, fails=True)
    assert "results/tiny holds the results of a simulation" in said and files() == before


def test_removed_models_exports_and_figures_are_set_aside(copy):
    results = copy / "results" / "tiny"
    wedge = {path.relative_to(results) for path in results.glob("[fe]*/**/*wedge*")}
    assert len(wedge) == 9
    workflow(copy, "export", overlay={"gpr": {"fit": ["analytic"]}})
    assert all((results / "outdated" / path).exists() for path in wedge)
    assert not any((results / path).exists() for path in wedge)
    assert (results / "export/models/analytic/spectrum.ecsv").exists()
    assert "fit" not in planned(workflow(copy, "gpr", "-n"))  # so putting it back is quick
