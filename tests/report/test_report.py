import pytest

from browser import needs_chromium, opened
from dawnsift.errors import InputError
from dawnsift.report.page import RunSummary, render_bands, render_report
from dawnsift.report.provenance import HowItWasMade
from support import config

NAME = "<b>x</b>"
MAKING = HowItWasMade(config(cache=NAME), versions={}, digests={NAME: "0"}, costs=[])


def summary(faults=(), detection=True, limits=(2345.6, None, 81.0)):
    k = [0.1, 0.2, 0.4]
    spectrum = {
        "delta2_mk2": [11.1, 22.2, 33.3],
        "measured": [False, True, True],
        "truth_mk2": None,
    }
    spectrum |= {"lower_68": [1, 2, 3], "upper_68": [40, 50, 60]}
    model = {"log_bayes_factor": 0, "log_z_err": 0.1, "delta_log_z_21": 9, "spectrum": spectrum}
    model["checks"] = dict.fromkeys(("injection", "hidden_signal", "diagnostics"), "pass")
    model["checks"] |= {"null": None, "faults": faults}
    model["diagnostics"] = {"effective_samples": 500, "converged": True, "at_edge": []}
    return {
        "name": NAME,
        "seed": 1,
        "stand_ins": [f"From {NAME}."],
        "subtraction": None,
        "best_model": NAME,
        "recommended_model": None if faults else NAME,
        "detection": detection,
        "not_checked": ["No null test was made."],
        "upper_limits": {"model": NAME, "k_h_mpc": k, "upper_limit_95": limits}
        | {"model_limit_95": [901, 902, 903], "thermal_limit_95": [7.1, 7.2, 7.3]},
        "redshift": 9.1,
        "nights": None,
        "cross_night": None,
        "noise_error": 0.1,
        "dropped": {"share": 0, "warning": None, "parts": []},
        "models": {NAME: model | {"samplers": {"data": "hamiltonian"}}},
    }


def page(made):
    return render_report(RunSummary.from_mapping(made), [], MAKING)


@needs_chromium
def test_names_are_shown_as_typed(tmp_path):
    shown = opened(page(summary()), tmp_path)
    assert shown["faults"] == [] and "x" not in shown["bold"]
    assert shown["text"].startswith(NAME) and f"The recommended model is {NAME}," in shown["text"]
    assert f"From {NAME}." in shown["text"] and f"cache: {NAME}" in shown["text"]


@needs_chromium
def test_browser_sees_a_broken_picture_and_a_request(tmp_path):
    broken = '<img src="data:image/png;base64,AAAA"><link rel="stylesheet" href="more.css"></body>'
    shown = opened(page(summary()).replace("</body>", broken), tmp_path)
    assert shown["widths"] == [0] and "file" in shown["faults"]


def test_schema_refuses_such_a_name_for_a_model():
    with pytest.raises(InputError, match="may hold only"):
        config(gpr={"models": {NAME: config().gpr.models["wedge"]}})


def test_spectrum_is_given_only_with_a_detection():
    detected, limited = page(summary()), page(summary(detection=False))
    failed = page(summary(["It leaks."], detection=False))
    assert "signal is detected" in detected and "22.2" in detected and "measure 2 of" in detected
    assert (
        "No detection is claimed" in limited
        and "passed its checks, so there are upper limits only" in failed
    )
    assert "It leaks." in failed and "recommended model is" not in failed
    for each in (limited, failed):
        assert "22.2" not in each and "signal is detected" not in each
        assert "Δ² &lt; 81 mK² at k = 0.4 h/Mpc" in each and "<td>2346" in each


def test_validation_raises_the_leading_limit_and_no_limit_is_said_so():
    tested = {"k_h_mpc": [0.1, 0.2, 0.4], "upper_limit_95": [3000, None, 95.0]}
    tested |= {"min_recovered_ratio": 0.85, "realisations": None}
    validated = summary(detection=False) | {"validation": {NAME: tested}}
    assert "Δ² &lt; 95 mK²" in page(validated) and "kept 85%" in page(validated)
    lossy = validated | {"validation": {NAME: tested | {"min_recovered_ratio": 0.7}}}
    assert "under the 80%" in page(lossy) and "under the 80%" not in page(validated)
    bands = {"a": validated, "b": summary(["It leaks."], False, [None] * 3)}
    joined = render_bands(NAME, {k: RunSummary.from_mapping(v) for k, v in bands.items()})
    assert "Δ² &lt; 95 mK²" in joined and "none can be given" in joined and NAME not in joined
