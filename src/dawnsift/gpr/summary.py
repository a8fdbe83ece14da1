"""The comparison of a run's models, as `summary.json` holds it.

docs/first-run.md explains the keys.
"""

from collections.abc import Sequence
from typing import Self

from dawnsift.core.cube import Dropped, warning_about
from dawnsift.core.units import Array
from dawnsift.formats.chains import Quantiles
from dawnsift.formats.stored import Stored, result
from dawnsift.gpr.results import (
    CrossNight,
    Diagnostics,
    ModelSpectrum,
    StandardInjection,
    StrongestRival,
)


@result
class NullTest:
    """Whether a 21-cm component lowers the evidence of data that hold no signal.

    Real data have no null data, so their `verdict` is None and their numbers are NaN.
    """

    delta_log_z: float = float("nan")  # ln Z of the no-signal model, less that of the model
    delta_log_z_err: float = float("nan")
    verdict: str | None = None  # pass, fail or inconclusive
    log_z: float = float("nan")
    log_z_no21: float = float("nan")


@result
class ModelScore:
    """One model's evidence, spectrum and tests, before it is compared with the others.

    Names with `no21` are those of its no-signal model. `rmse_mk2`, `rms_z` and `rms_z_paper`
    measure the distance from the true signal, so they are NaN for real data.
    """

    log_z: float
    log_z_err: float
    log_z_no21: float
    log_z_no21_err: float
    delta_log_z_21: float
    null: NullTest
    rmse_mk2: float
    rms_z: float
    rms_z_paper: float
    spectrum: ModelSpectrum
    injection: StandardInjection
    rival: StrongestRival
    cross_night: CrossNight | None = None
    diagnostics: Diagnostics
    posterior: dict[str, Quantiles]
    samplers: dict[str, str]  # the sampler of each of its fits


@result
class Checks:
    """The verdict of each check on a model, and a sentence for each fault."""

    null: str | None
    injection: str
    hidden_signal: str
    diagnostics: str
    faults: list[str]


@result
class RankedModel(ModelScore):
    """A model's score, with its Bayes factor against the best model and its verdicts."""

    log_bayes_factor: float  # against the model of the highest evidence
    checks: Checks


@result
class UpperLimits:
    """The 95% upper limits to quote, each as Delta^2 [k bin] in mK^2.

    They come from the recommended model or, if there is none, from that of the highest evidence.
    """

    model: str
    k_h_mpc: Array
    upper_limit_95: Array
    model_limit_95: Array
    thermal_limit_95: Array


@result
class Conclusion:
    """What a run may claim. The `models` are in order of evidence, from the highest down."""

    recommended_model: str | None
    detection: bool
    upper_limits: UpperLimits
    cross_night: CrossNight | None = None
    not_checked: list[str]
    best_model: str
    models: dict[str, RankedModel]

    @property
    def leading(self) -> RankedModel:
        """The recommended model or, if there is none, the best."""
        return self.models[self.upper_limits.model]


@result
class DroppedData:
    """What was left out of a user's data."""

    share: float
    warning: str | None
    parts: list[Dropped]

    @classmethod
    def of(cls, parts: Sequence[Dropped]) -> Self:
        """Add up the parts that a cube has dropped."""
        share = sum(each.share for each in parts)
        return cls(share=share, warning=warning_about(parts), parts=list(parts))


@result
class Subtraction:
    """The sources that were subtracted, and the standard deviation of Re V before and after."""

    sources: int
    std_before_k: float
    std_after_k: float


@result
class GprSummary(Conclusion, Stored):
    """A run's conclusion, with the facts about its data that are needed to interpret it.

    `stand_ins` lists the run's reduced settings and caveats. `noise_error` is the fractional error
    of the noise variance, and `noise_mk2` [k bin] is the thermal noise's expected Delta^2.
    """

    KIND = "summary"

    name: str
    seed: int
    stand_ins: list[str]
    redshift: float
    nights: list[str] | None = None  # their names, if there are several
    noise_error: float
    dropped: DroppedData
    subtraction: Subtraction | None
    noise_mk2: Array
