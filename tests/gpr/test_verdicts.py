"""A sound analysis detects its signal. Each fault is caught, and leaves limits that still hold."""

from dataclasses import fields, replace

import numpy as np
import pytest

from dawnsift.gpr.checks.injection import corrected_for_loss
from dawnsift.gpr.checks.verdicts import check, conclude
from dawnsift.gpr.summary import ModelScore, NullTest
from scenes import FREQ, LAG, MODEL, NOISE, analysed, rbf, scene
from support import config, gaussian_cube

LAYERED = config().gpr.models["layered"]


def spoilt(foregrounds=None, noise_share=1.0, components=MODEL, amplitude=NOISE, seed=1):
    (cube, signal), (null, _) = scene(seed, amplitude, foregrounds), scene(2, 0, foregrounds)
    cube, null = (
        replace(each, noise_variance=noise_share * each.noise_variance) for each in (cube, null)
    )
    return analysed(cube, null, signal, components)


def limits_hold(summary):
    limits, truth = summary.upper_limits, summary.models["only"].spectrum.truth_mk2
    return np.all((limits.upper_limit_95 > truth)[limits.k_h_mpc < 0.7])


@pytest.fixture(scope="module")
def sound():
    return spoilt()


def test_sound_model_is_recommended_and_its_limits_are_tight(sound):
    assert sound.recommended_model == "only" and sound.detection and limits_hold(sound)
    spectrum = sound.models["only"].spectrum
    measured = spectrum.measured
    assert not measured[0] and measured[3:7].all()
    assert np.all((spectrum.upper_limit_95 / spectrum.truth_mk2)[measured] < 3)


def test_no_signal_is_no_detection():
    """Seed 1 will not do. Its noise alone is one of the few that fail the test of the residuals."""
    summary = spoilt(amplitude=0, components=MODEL | {"signal": LAYERED["signal"]}, seed=3)
    assert summary.recommended_model == "only" and not summary.detection


def test_limits_hold_where_a_foreground_kernel_erases_the_signal():
    rough = {"kernel": "exponential", "variance": ["log10_uniform", -6, 0], "length_mhz": 0.5}
    rising = {"kernel": "curved", "variance": ["log10_uniform", -8, 0], "slope": 3, "curvature": 0}
    summary = spoilt(components=MODEL | {"rough": rough, "signal": rising})
    spectrum = summary.models["only"].spectrum
    assert np.all(spectrum.upper_68 < spectrum.truth_mk2 / 2)
    assert limits_hold(summary) and not summary.detection
    assert summary.models["only"].checks.hidden_signal == "fail"


FAULTS = {
    "wrong foreground model": (
        {"foregrounds": rbf(4) + 3e-3 * np.sinc(LAG)},
        "times the model's power",
    ),
    "underestimated noise": ({"noise_share": 0.7}, "noise's variance is 1."),
    "overestimated noise": ({"noise_share": 1.4}, "noise's variance is 0."),
    "unmodelled ripple": (
        {"foregrounds": rbf(4) + NOISE * np.cos(2 * np.pi * LAG / 1.2)},
        "power at 0.83 µs",
    ),
    "prior that is too narrow": (
        {"components": MODEL | {"smooth": MODEL["smooth"] | {"length_mhz": ["uniform", 2, 3]}}},
        "smooth.length_mhz is at the edge",
    ),
    "signal kernel of the wrong shape": (
        {
            "components": MODEL | {"signal": MODEL["signal"] | {"kernel": "rbf", "length_mhz": 1}},
            "amplitude": 0,
        },
        "injected signal",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_is_caught(fault):
    changes, sentence = FAULTS[fault]
    summary = spoilt(**changes)
    assert any(sentence in each for each in summary.models["only"].checks.faults)
    assert summary.recommended_model is None and not summary.detection
    assert limits_hold(summary)


def sources(cube, count, rng):
    """Sources all over the sky, through a beam whose sidelobes are a thousandth of its peak."""
    l, m = rng.uniform(-0.6, 0.6, (2, count)) * rng.choice([0.1, 1], count)
    x = FREQ[:, None] / FREQ.mean()
    flux = rng.pareto(1.5, count) * x**-0.8 * (1e-3 + np.exp(-(l * l + m * m) * (x / 0.04) ** 2))
    path = np.outer(l, cube.u) + np.outer(m, cube.v)
    return np.einsum("fs,fsc->fc", flux, np.exp(2j * np.pi * x[..., None] * path))


@pytest.mark.parametrize("subtracted", [True, False])
def test_run_with_no_source_subtraction_is_caught(subtracted):
    (cube, signal), (null, _) = scene(1), scene(2, 0)
    left = sources(cube, 300, np.random.default_rng(0)) * (1e-4 if subtracted else 1)
    cube, null = (replace(each, data=each.data + left) for each in (cube, null))
    mixing = config().gpr.models["analytic"]["mixing"]
    summary = analysed(cube, null, signal, MODEL | {"mixing": mixing})
    assert summary.detection == bool(summary.recommended_model) == subtracted
    assert limits_hold(summary)


def test_ripple_passes_once_it_is_modelled():
    ripple = {
        "kernel": "periodic",
        "variance": ["log10_uniform", -6, 0],
        "period_mhz": ["uniform", 1, 1.5],
        "smoothness": 10,
    }
    changes = FAULTS["unmodelled ripple"][0] | {"components": MODEL | {"ripple": ripple}}
    assert spoilt(**changes).models["only"].checks.diagnostics == "pass"


def test_limits_hold_the_excess_variance_too():
    components = config().gpr.models["excess_variance"]
    components = MODEL | {"excess": components["excess"]}
    x = np.sqrt(5) * LAG / 0.2
    (cube, signal), (null, _) = scene(1), scene(2, 0)
    excess = gaussian_cube(
        np.random.default_rng(3), 5 * NOISE * (1 + x + x * x / 3) * np.exp(-x), FREQ, 0.0
    ).data
    assert limits_hold(
        analysed(replace(cube, data=cube.data + excess), null, signal + excess, components)
    )


def score_of(summary):
    """The only model, as it was before it was ranked."""
    model = summary.models["only"]
    return ModelScore(**{each.name: getattr(model, each.name) for each in fields(ModelScore)})


PASSED, MARGINAL, FALSE_DETECTION = (
    NullTest(verdict=verdict, delta_log_z=delta)
    for verdict, delta in (("pass", 1.2), ("fail", -0.8), ("fail", -3.5))
)


@pytest.mark.parametrize(
    ("null_of_best", "gap", "recommended"),
    [
        (PASSED, 1, "best"),
        (MARGINAL, 1, "second"),
        (MARGINAL, 47, "best"),
        (FALSE_DETECTION, 1, "second"),
        (FALSE_DETECTION, 47, None),
    ],
)
def test_model_that_the_evidence_rules_out_is_not_recommended(
    sound, null_of_best, gap, recommended
):
    good = score_of(sound)
    models = {
        "second": replace(good, null=PASSED, log_z=good.log_z - gap),
        "best": replace(good, null=null_of_best),
    }
    summary = conclude(models, [0.1, 0.5])
    assert summary.best_model == "best" and summary.recommended_model == recommended
    assert summary.upper_limits.model == (recommended or "best")
    assert summary.detection == bool(recommended)
    assert summary.models["best"].checks.null == null_of_best.verdict


@pytest.mark.parametrize(("ratio", "verdict"), [(0.75, "fail"), (1.1, "pass"), (2.5, "fail")])
def test_injection_must_come_back_neither_lost_nor_doubled(sound, ratio, verdict):
    model = sound.models["only"]
    injection = replace(model.injection, recovered_ratio=np.r_[np.ones(4), ratio, np.ones(3)])
    assert check(replace(model, injection=injection), (0.1, 0.5)).injection == verdict


def test_without_null_data_no_detection_is_claimed(sound):
    real = replace(score_of(sound), null=NullTest())
    summary = conclude({"only": real}, [0.1, 0.5])
    assert summary.recommended_model == "only" and not summary.detection
    assert "No null test" in summary.not_checked[0]


def test_limits_are_raised_by_the_loss_and_never_lowered():
    kept = [0.5, 1.3, -0.1, np.nan, None]
    assert corrected_for_loss(np.ones(5), kept).tolist() == [2, 1, np.inf, 1, 1]
