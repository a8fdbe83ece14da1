"""Whole runs on the tiny config, in a folder whose name has a space."""

import contextlib
import json
import re
from dataclasses import asdict

import numpy as np
import pytest
from anesthetic import read_chains

from browser import needs_chromium, opened
from dawnsift.core.seeds import file_digest
from dawnsift.denoise import denoise
from dawnsift.denoise.spectra import read_ensemble
from dawnsift.gpr.checks.true_shape import TrueShapeFit
from pins import Pin, check_pins
from support import ROOT, planned, released_example, workflow

pytestmark = pytest.mark.xdist_group("run")


def summary(folder):
    return json.loads((folder / "results" / "tiny" / "summary.json").read_text())


def test_summary_and_report(folder):
    made = summary(folder)
    assert made["best_model"] == max(made["models"], key=lambda name: made["models"][name]["log_z"])
    assert made["models"]["wedge"]["log_z_no21"] == made["models"]["analytic"]["log_z_no21"]
    for model in made["models"].values():
        assert model["log_z_err"] < 0.15
        assert np.isfinite([model[key] for key in ("rmse_mk2", "rms_z", "rms_z_paper")]).all()
        assert model["null"]["verdict"] in ("pass", "fail", "inconclusive")
        keys = ("lower_68", "delta2_mk2", "upper_68", "upper_limit_95")
        assert np.all(np.diff([model["spectrum"][key] for key in keys], axis=0) > 0)
        assert len(model["spectrum"]["truth_mk2"]) == len(model["spectrum"]["k_h_mpc"])
    kept = np.array(made["models"]["wedge"]["spectrum"]["subtraction_ratio"], float)
    np.testing.assert_allclose(kept[-3:], 1, atol=0.1)  # CLEAN's model is smooth along frequency
    assert made["subtraction"]["std_after_k"] < made["subtraction"]["std_before_k"] / 2
    page = (folder / "results" / "tiny" / "report.html").read_text()
    assert made["best_model"] in page and made["stand_ins"][0] in page
    assert "signal.x1" in read_chains(str(folder / "results/tiny/gpr/fits/data/wedge/chain"))


def test_examples_that_read_a_run_without_dawnsift(folder, capsys):
    (today,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/formats.md").read_text(), re.S)
    for code in {today, released_example("formats")}:
        with contextlib.chdir(folder / "results" / "tiny"):
            exec(code, {})
        assert "dawnsift-cube-1" in capsys.readouterr().out


@needs_chromium
def test_report_opens_in_a_browser_with_every_picture(folder, tmp_path):
    page = opened((folder / "results/tiny/report.html").read_text(), tmp_path)
    assert page["faults"] == [] and len(page["widths"]) > 20 and min(page["widths"]) > 0
    assert file_digest(folder / "results/tiny/cubes/data.h5") in page["text"]


def test_deleted_figures_come_back_the_same_with_no_science_rerun(folder, copy):
    for name in ("gpr-09", "gpr-table-1", "denoiser-10"):
        for path in copy.glob(f"results/tiny/figures/{name}-*"):
            path.unlink()
    jobs = planned(workflow(copy, "figures"))
    assert all("figure" in rule or rule in ("gpr_tables", "total") for rule in jobs)
    first, second = (
        {path.name: file_digest(path) for path in each.glob("results/tiny/figures/*")}
        for each in (folder, copy)
    )
    assert first == second
    numbered = [f"gpr-{n:02}" for n in range(1, 13)] + [f"denoiser-{n:02}" for n in range(1, 11)]
    numbered += [f"gpr-table-{n}" for n in (*range(1, 7), "a1", "a4")]
    for prefix in [*numbered, "gpr-b1", "gpr-b4", "denoiser-table-1"]:
        kinds = {name.split(".")[-1] for name in first if name.startswith(f"{prefix}-")}
        assert kinds == {"png", "pdf", "ecsv", "md"}, prefix
    workflow(copy, "figures", "--report", "snakemake.html")
    assert "gpr-09-recovered-spectra" in (copy / "snakemake.html").read_text()


def test_denoiser_trains_and_is_tested_on_other_parameters(folder):
    run = folder / "results" / "tiny"
    scores = json.loads((run / "denoiser/tests/unseen.json").read_text())["estimators"]
    assert set(scores) == {
        "realisation",
        "fixed_and_paired",
        "smoother",
        "spline",
        "score",
        "shipped",
    }
    assert scores["shipped"]["all"]["median_fe"] < scores["realisation"]["all"]["median_fe"]
    ensembles = [
        read_ensemble(sorted(each.glob("*.npz"))) for each in folder.glob("cache/ensembles/*")
    ]
    sets = [{tuple(row) for row in each.params} for each in ensembles]
    assert len(set.union(*sets)) == sum(map(len, sets)) == 5
    spectra = ensembles[0].delta2[:2]
    assert (
        np.nanmin(
            denoise(
                spectra, **asdict(ensembles[0].grid), model=run / "denoiser/spline.safetensors"
            ).sigma
        )
        > 0
    )


def test_inference_reports_each_variant(folder):
    made = summary(folder)
    assert set(made["inference"]) == {"all_modes", "mu_cut", "denoised"}
    for variant in made["inference"].values():
        assert variant["log_f_esc"]["truth"] == -1.0
        assert all(
            each["lower_68"] < each["median"] < each["upper_68"] for each in variant.values()
        )
    assert made["inference_details"]["simulations"] == {"run": 28, "failed": 0, "no_neutral_gas": 0}


def borrowing(folder, name, **changes):
    """Another run's inference on this one's simulations, which must need no new ones."""
    overlay = {"name": name, "inference": {"simulations_from": "tiny", **changes}}
    assert "rule forward_models" not in workflow(folder, "inference", overlay=overlay)
    return json.loads((folder / "results" / name / "summary.json").read_text())["inference"]


def test_table_of_upper_limits_needs_no_new_simulations(folder):
    (folder / "my limits.csv").write_text("z;k_h_mpc;delta2;sigma;upper_limit\n7.5;0.4;30;5;yes\n")
    made = borrowing(folder, "limits", data="my limits.csv")["mu_cut"]["log_f_esc"]
    assert made["truth"] is None and made["width_68"] > 0


def test_gpr_spectrum_becomes_a_posterior_and_the_external_one_a_table(copy):
    model = {"box_mpc": 330, "cells": 24, "redshifts": [9, 12]}
    overlay = {
        "inference": {
            "data": "gpr",
            "k_max_h_mpc": 0.3,
            "model": model,
            "free": {"log_m_turn": None},
        }
    }
    overlay["inference"]["design"] = {"rounds": [8], "scatter": 4}
    workflow(copy, "inference", "results/tiny/inference/external-posterior.csv", overlay=overlay)
    made = summary(copy)
    assert made["inference"]["denoised"]["log_f_esc"]["truth"] == -1.046 and "best_model" in made
    table = (copy / "results/tiny/inference/external-posterior.csv").read_text()
    assert table.startswith("weight,log_f_star,log_f_esc\n")
    weights, *values = np.loadtxt(table.splitlines()[1:], delimiter=",", unpack=True)
    check_pins({"external_posterior": Pin(np.average(values, 1, weights), amount=0.1)})


def test_coverage_is_counted_over_initial_conditions(copy):
    workflow(copy, "inference_coverage")
    counted = summary(copy)["inference_coverage"]["denoised"]
    assert len(counted["by_initial_conditions"]) == 2 and 0.3 < counted["pooled_68"] < 0.95
    check_pins({"count_coverage": Pin([counted["width_68"]["log_f_star"]], 0.05)})


def test_validate_counts_coverage_and_injects_before_the_subtraction(copy):
    overlay = {"validation": {"models": ["wedge"], "realisations": 5}}
    workflow(copy, "validate", "chain_check", overlay=overlay)
    made = summary(copy)["validation"]["wedge"]
    assert made["realisations"] == len(set(made["null_delta_log_z_21"])) == 5
    assert 0 <= made["coverage_68"] <= made["coverage_95"] <= 1 and made["rms_z"] > 0
    assert made["false_detection_rate"] <= 0.4 and made["min_recovered_ratio"] > 0.5
    # One is drawn on the uv grid, and the other as a sky that the telescope observes.
    in_cube, observed = (np.array(each["injected_mk2"]) for each in made["injections"])
    np.testing.assert_allclose(observed[2:] / in_cube[2:], 1, atol=0.45)
    trials = np.load(copy / "results/tiny/validation/wedge/realisations-0.npz")
    last_bin = [trials[key][0, -1] for key in ("truth_mk2", "ideal_mk2")]
    check_pins({"fit_realisations": Pin(last_bin, 0.01)})
    check = TrueShapeFit.read(copy / "results/tiny/gpr/chain_check.json")
    assert check.recovered_over_true.min() > 0  # but this signal is too faint to be measured


def test_subtraction_never_sees_the_input_sky(folder):
    plan = workflow(folder, "gpr", "-n", "--forceall").split("\n[")
    rules = (
        "image_snapshot",
        "find_sources",
        "predict_points",
        "clean_extended",
        "predict_extended",
    )
    jobs = [job for job in plan if any(f"rule {rule}:" in job for rule in rules)]
    assert len(jobs) == 17
    assert not any("/sky/" in job for job in jobs)
    assert not any("signal" in job for job in plan if "rule fit:" in job or "rule recover:" in job)


def test_same_seed_gives_the_same_numbers(folder, copy):
    """test_pins.py checks the stages before these, whose numbers vary less between processors."""
    again = [
        f"results/tiny/{name}"
        for name in ("subtraction/null/extended.fits", "gpr/fits/data/wedge/fit.json")
    ]
    workflow(copy, "results/tiny/gpr/summary.json", "--forcerun", *again)
    first, second = (each / "results/tiny/gpr/summary.json" for each in (folder, copy))
    assert (
        first.read_text() == second.read_text() and first.stat().st_mtime < second.stat().st_mtime
    )
