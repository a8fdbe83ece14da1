"""Several nights through the whole workflow, as docs/nights.md has them."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
import yaml

import dawnsift
from dawnsift.formats.ps_eor import write_ps_eor
from dawnsift.settings.plain import overlaid
from scenes import FREQ, LAG, MODEL, NOISE, estimator_of, night_scene
from support import DATA, ROOT, gaussian_cube, needs_data, workflow

PAGE = (ROOT / "docs" / "nights.md").read_text(encoding="utf-8")
EXAMPLES = {
    each["name"]: each for each in map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", PAGE, re.S))
}
QUICK = {"cube": {"bin_width": 50}, "spectrum": {"draws": [20, 5, 10]}}


@pytest.fixture
def truth(tmp_path):
    """Writes three nights, of which the second lacks 20 of the 48 channels. Gives the signal's power.

    The signal is white, so that its power does not depend on an estimator's window.
    """
    cube, _ = night_scene(5, 3, 0)
    nights = cube.night_data + gaussian_cube(np.random.default_rng(6), 0 * LAG, FREQ, NOISE).data
    nights[1, :20] = np.nan
    for number, data in enumerate(nights, 1):
        write_ps_eor(tmp_path / f"night{number}.h5", replace(cube, data=data, nights=None))
    return 3 * estimator_of(cube).noise


def run(folder, target, gpr):
    overlay = overlaid(EXAMPLES["three-nights"], QUICK | {"gpr": gpr, "data": {"beam": "none"}})
    printed = workflow(folder, target, "--cores", "1", overlay=overlay, tiny=False)
    return printed, json.loads((folder / "results/three-nights/summary.json").read_text())


def test_three_nights_give_their_shared_power_and_say_what_was_dropped(tmp_path, truth):
    printed, summary = run(tmp_path, "gpr", {"fit": ["own"], "models": {"own": MODEL}})
    shared, limits = summary["cross_night"], summary["upper_limits"]
    pulls = (shared["delta2_mk2"] - truth) / shared["sigma_mk2"]
    assert np.abs(pulls[3:]).max() < 3.5
    assert np.all(np.array(limits["thermal_limit_95"]) < limits["upper_limit_95"])
    assert len(limits["model_limit_95"]) == len(truth)
    assert summary["dropped"]["share"] == pytest.approx(20 / 48 / 3, abs=0.01)
    results = tmp_path / "results" / "three-nights"
    assert "14% of the data were dropped" in printed
    assert "14% of the data were dropped" in (results / "report.html").read_text()
    assert (results / "figures" / "gpr-check-coherence.png").is_file()


def test_fit_that_reaches_its_bound_fails_its_check_and_the_run_goes_on(tmp_path, truth):
    gpr = {"fit": ["own"], "models": {"own": MODEL}, "sampler": {"max_calls": 1000}}
    _, summary = run(tmp_path, "results/three-nights/summary.json", gpr)
    assert "stopped at its bound" in " ".join(summary["models"]["own"]["checks"]["faults"])
    assert summary["recommended_model"] is None
    assert len(summary["upper_limits"]["upper_limit_95"]) == len(truth)


@needs_data
def test_heras_files_are_read_as_they_are():
    """The nights differ by thermal noise alone at high delays, which checks the measured noise."""
    folder, settings = DATA / "observations" / "hera", EXAMPLES["hera"]["data"]
    nights = [{"visibilities": folder / night["visibilities"]} for night in settings["nights"]]
    cube = dawnsift.read_nights(nights, settings["beam"])
    assert not cube.gridded and sum(each.share for each in cube.dropped) < 0.05
    variance = cube.night_variance.sum(axis=0)[:89]
    difference = np.diff((cube.night_data[0] - cube.night_data[1])[:89], 4, axis=0)
    assert np.mean(np.abs(difference) ** 2 / (140 * variance[2:-2])) == pytest.approx(1, abs=0.25)
