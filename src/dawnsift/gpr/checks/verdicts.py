"""Which models pass their checks, and what a run may therefore claim."""

import numpy as np

from dawnsift.gpr.checks.comparison import Record
from dawnsift.units import Array

DETECTION_NATS = 3.0
LEAST_RECOVERED, MOST_RECOVERED = 0.8, 2.0
LIMIT_KEYS = ("k_h_mpc", "upper_limit_95", "model_limit_95", "thermal_limit_95")
NO_NULL_DATA = (
    "No null test was made, as there are no data that are known to hold no signal.",
    "The spectrum cannot be compared with a truth, and the error bars' coverage cannot be counted.",
    "Excess variance cannot be told from a 21-cm signal, so no detection is claimed.",
)
CUBE_INJECTION = "The injection was made in the cube, so it misses any signal that was lost before."


def judged_bins(k_h_mpc: Array, k_range: list[float]) -> Array:
    """The bins in the range, or all if there is none."""
    inside = (k_h_mpc >= k_range[0]) & (k_h_mpc <= k_range[1])
    return inside if inside.any() else ~inside


def measured_ratios(injection: Record, judged: Array) -> Array:
    return np.asarray(injection["recovered_ratio"], float)[judged & injection["measured"]]


def check(model: Record, k_range: list[float]) -> Record:
    """The verdict of each check on a model's entry in the summary, and a sentence for each fault."""
    null, faults = model["null"]["verdict"], []
    ratios = measured_ratios(model["injection"], judged_bins(model["spectrum"]["k_h_mpc"], k_range))
    if not ratios.size:
        faults.append("An injected signal is measured in no bin.")
    elif ratios.min() < LEAST_RECOVERED:
        faults.append(
            f"Only {ratios.min():.0%} of an injected signal's power comes back in one bin."
        )
    elif ratios.max() > MOST_RECOVERED:
        faults.append(
            f"An injected signal comes back {ratios.max():.1f} times too strong in one bin."
        )
    injection = "fail" if faults else "pass"
    if null == "fail":
        faults.append("It finds a 21-cm component in data that hold none.")
    elif null == "inconclusive":
        faults.append("Its null test is inconclusive.")
    return {
        "null": null,
        "injection": injection,
        "diagnostics": "fail" if model["diagnostics"]["faults"] else "pass",
        "faults": faults + model["diagnostics"]["faults"],
    }


def conclude(ranked: Record, k_range: list[float]) -> Record:
    """Add each model's checks to `rank`'s result, and the answer that they allow."""
    models = {
        name: model | {"checks": check(model, k_range)} for name, model in ranked["models"].items()
    }
    recommended = next((name for name in models if not models[name]["checks"]["faults"]), None)
    leading = recommended or ranked["best_model"]
    model, tested = models[leading], models[leading]["null"]["verdict"] is not None
    limits = {key: model["spectrum"][key] for key in LIMIT_KEYS}
    return {
        "recommended_model": recommended,
        "detection": bool(recommended and tested and model["delta_log_z_21"] > DETECTION_NATS),
        "upper_limits": {"model": leading, **limits},
        "cross_night": model["cross_night"],
        "not_checked": [*([] if tested else NO_NULL_DATA), CUBE_INJECTION],
        "best_model": ranked["best_model"],
        "models": models,
    }
