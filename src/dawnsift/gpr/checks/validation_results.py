"""What `snakemake validate` finds. docs/validation.md explains the keys."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Self

import numpy as np

from dawnsift.core.units import Array
from dawnsift.formats.stored import Stored, inline, result
from dawnsift.gpr.results import Injection


@result
class SignalTrials:
    """The results of fits to realisations that hold a signal.

    `delta_log_z_21` is each one's gain in ln Z from the 21-cm component. The other arrays are
    Delta^2 [realisation, k bin] in mK^2.
    """

    delta_log_z_21: Array  # [realisation]
    truth_mk2: Array
    ideal_mk2: Array  # what the estimator would give if there were no foregrounds at all
    delta2_mk2: Array
    lower_68: Array
    upper_68: Array
    lower_95: Array
    upper_95: Array

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The realisations of several parts, one after another."""
        names = [each.name for each in fields(cls)]
        return cls(**{name: np.concatenate([vars(each)[name] for each in parts]) for name in names})


@result
class Realisations(Stored):
    """The results of one job's realisations, with and without a signal.

    It has none if another entry of `validation.models` covers its model.
    """

    KIND = "spectra"

    with_signal: SignalTrials | None = inline()
    null_delta_log_z_21: Array  # [realisation with no signal, width of the prior]


@result
class CoverageByBin:
    """The figures of `Coverage` in each k bin, and the mean recovered power over the true."""

    rms_z: Array
    coverage_68: Array
    coverage_95: Array
    recovered_ratio: Array


@result
class Coverage:
    """How often a model's credible intervals hold the truth, pooled over the judged k bins."""

    realisations: int
    rms_z: float
    coverage_68: float
    coverage_95: float
    rmse_mk2: float
    noise_limit_mk2: float
    detection_rate: float
    by_bin: CoverageByBin


@result
class ByPriorWidth:
    """The null realisations' results, had the prior of the 21-cm variance been narrower.

    Each array is [width]. A width is the central fraction of the prior's mass that is kept.
    """

    width: Array
    false_detection_rate: Array
    median_delta_log_z_21: Array


@result
class NullDistribution:
    """The gain in ln Z from a 21-cm component, in realisations that hold no signal."""

    false_detection_rate: float
    null_delta_log_z_21: Array  # [realisation]
    data_from_null_sigma: float
    data_p_value: float
    by_prior_width: ByPriorWidth


@result
class NamedInjection(Injection):
    """One of the injections of a validation."""

    name: str
    shape: str
    strength: float
    where: str  # in the cube, or before subtraction
    k_h_mpc: Array


@result
class Injections(Stored):
    """Every injection into one model."""

    KIND = "summary"

    injections: list[NamedInjection]


@result
class ModelValidation:
    """The validation of one model. Real data have only the injections."""

    coverage: Coverage | None = inline()
    null: NullDistribution | None = inline()
    min_recovered_ratio: float | None
    k_h_mpc: Array
    judged: Array  # whether each k bin is within `validation.k_h_mpc`
    upper_limit_95: Array  # in mK^2, with the worst loss of any injection before the subtraction
    injections: list[NamedInjection]


@result
class ValidationSummary(Stored):
    """The validation of each model, by its name."""

    KIND = "summary"

    validation: dict[str, ModelValidation]
