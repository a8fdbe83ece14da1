"""Which models pass their checks, and what a run may therefore claim."""

from collections.abc import Mapping

import numpy as np

from dawnsift.core.units import Array
from dawnsift.gpr.results import Injection, ModelSpectrum, StrongestRival
from dawnsift.gpr.summary import Checks, Conclusion, ModelScore, NullTest, RankedModel, UpperLimits

DETECTION_NATS = 3.0
ALLOWED_NATS = 5.0  # a model that is further below the highest evidence is ruled out
LEAST_RECOVERED, MOST_RECOVERED = 0.8, 2.0
MOST_CHANCE_ABOVE = 0.2  # that a rival is right, and the power is over the model's 95% interval
NO_NULL_DATA = (
    "No null test was made, as there are no data that are known to hold no signal.",
    "The spectrum cannot be compared with a truth, and the error bars' coverage cannot be counted.",
    "Excess variance cannot be told from a 21-cm signal, so no detection is claimed.",
)
CUBE_INJECTION = "The injection was made in the cube, so it misses any signal that was lost before."
CALIBRATION = (
    "The limits count the signal that the subtraction lost, but none that was lost before it."
)


def judged_bins(k_h_mpc: Array, k_range: tuple[float, float]) -> Array:
    """A mask [k bin] of the bins within `k_range` in h/Mpc, or of all if none is within it."""
    inside = (k_h_mpc >= k_range[0]) & (k_h_mpc <= k_range[1])
    return inside if inside.any() else ~inside


def measured_ratios(injection: Injection, judged: Array) -> Array:
    """The shares of an injection that came back, in those `judged` k bins that measure it."""
    return injection.recovered_ratio[judged & injection.measured]


def _null_faults(null: NullTest) -> list[str]:
    """A false detection is a fault. The paper's verdict is not: noise alone often reverses it."""
    if null.verdict is None or -null.delta_log_z <= DETECTION_NATS:
        return []
    return ["It detects a 21-cm signal in data that hold none."]


def _injection_faults(injection: Injection, judged: Array) -> list[str]:
    ratios = measured_ratios(injection, judged)
    if not ratios.size:
        return ["An injected signal is measured in no bin."]
    if ratios.min() < LEAST_RECOVERED:
        return [f"Only {ratios.min():.0%} of an injected signal's power comes back in one bin."]
    if ratios.max() > MOST_RECOVERED:
        return [f"An injected signal comes back {ratios.max():.1f} times too strong in one bin."]
    return []


def _hidden_signal_faults(
    rival: StrongestRival, spectrum: ModelSpectrum, judged: Array
) -> list[str]:
    worst = np.argmax(rival.chance_above * judged)
    if rival.chance_above[worst] <= MOST_CHANCE_ABOVE:
        return []
    without = f", and without the component {rival.without}" if rival.without else ""
    return [
        f"Its error bars leave out signal that the data allow. With a signal of free shape{without}, "
        f"ln Z changes by {rival.log_bayes_factor:+.1f}, and the power at "
        f"{spectrum.k_h_mpc[worst]:.2f} h/Mpc goes from {spectrum.delta2_mk2[worst]:.3g} to "
        f"{rival.delta2_mk2[worst]:.3g} mK²."
    ]


def check(model: ModelScore, k_range: tuple[float, float]) -> Checks:
    """Judge a model, within a range of k in h/Mpc."""
    judged = judged_bins(model.spectrum.k_h_mpc, k_range)
    injection = _injection_faults(model.injection, judged)
    hidden_signal = _hidden_signal_faults(model.rival, model.spectrum, judged)
    return Checks(
        null=model.null.verdict,
        injection="fail" if injection else "pass",
        hidden_signal="fail" if hidden_signal else "pass",
        diagnostics="fail" if model.diagnostics.faults else "pass",
        faults=[*_null_faults(model.null), *injection, *hidden_signal, *model.diagnostics.faults],
    )


def recommend(models: Mapping[str, RankedModel]) -> str | None:
    """The name of the model whose result can be quoted, or None if there is no such model.

    It has no fault, and the evidence does not rule it out. The `models` must be in order of
    evidence, from the highest down. Of several such models, one that also passes the paper's null
    test comes first.
    """
    sound = [
        name
        for name, model in models.items()
        if not model.checks.faults and model.log_bayes_factor >= -ALLOWED_NATS
    ]
    return min(sound, key=lambda name: models[name].checks.null != "pass", default=None)


def conclude(scores: Mapping[str, ModelScore], k_range: tuple[float, float]) -> Conclusion:
    """Rank and check the models, and say what the run may claim.

    Parameters
    ----------
    scores : mapping
        Each model's score, by its name.
    k_range : pair
        The lowest and highest k at which the models are judged, in h/Mpc.
    """
    order = sorted(scores, key=lambda name: -scores[name].log_z)
    models = {
        name: RankedModel(
            **vars(scores[name]),
            log_bayes_factor=scores[name].log_z - scores[order[0]].log_z,
            checks=check(scores[name], k_range),
        )
        for name in order
    }
    recommended = recommend(models)
    leading = recommended or order[0]
    model, spectrum = models[leading], models[leading].spectrum
    null_tested = model.null.verdict is not None
    lost = CUBE_INJECTION if spectrum.subtraction_ratio is None else CALIBRATION
    return Conclusion(
        recommended_model=recommended,
        detection=bool(recommended and null_tested and model.delta_log_z_21 > DETECTION_NATS),
        upper_limits=UpperLimits(
            model=leading,
            k_h_mpc=spectrum.k_h_mpc,
            upper_limit_95=spectrum.upper_limit_95,
            model_limit_95=spectrum.model_limit_95,
            thermal_limit_95=spectrum.thermal_limit_95,
        ),
        cross_night=model.cross_night,
        not_checked=[lost] if null_tested else [*NO_NULL_DATA, lost],
        best_model=order[0],
        models=models,
    )
