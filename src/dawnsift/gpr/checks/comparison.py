"""Bayes factors, null tests, and how far each recovered spectrum is from the truth."""

from dataclasses import dataclass, replace

import numpy as np

from dawnsift.core.units import Array
from dawnsift.gpr.results import Assessment, GprFit, ModelSpectrum
from dawnsift.gpr.summary import ModelScore, NullTest


@dataclass(frozen=True)
class FitPair:
    """The fits of a model and of its no-signal model, on one data set."""

    model: GprFit
    no_signal: GprFit

    @property
    def delta_log_z_21(self) -> float:
        """The gain in ln Z from the 21-cm component."""
        return self.model.log_z - self.no_signal.log_z

    @property
    def error(self) -> float:
        """The samplers' error in `delta_log_z_21`."""
        return float(np.hypot(self.model.log_z_err, self.no_signal.log_z_err))


def null_test(pair: FitPair) -> NullTest:
    """Judge a model by its fits to data with no signal.

    It passes if its 21-cm component lowers the evidence. The verdict is inconclusive if the change
    in ln Z is less than twice the samplers' error.
    """
    delta = -pair.delta_log_z_21
    return NullTest(
        delta_log_z=delta,
        delta_log_z_err=pair.error,
        verdict="inconclusive" if abs(delta) < 2 * pair.error else "pass" if delta > 0 else "fail",
        log_z=pair.model.log_z,
        log_z_no21=pair.no_signal.log_z,
    )


def z_scores(median: Array, lower: Array, upper: Array, truth: Array) -> Array:
    """The distance of each median from the truth, in units of its error on the truth's side.

    That error reaches from the median to `lower` or `upper`, the ends of the 68% credible interval.
    The four arrays have the same unit, and broadcast together.
    """
    return np.asarray(
        np.abs(median - truth) / np.where(median >= truth, median - lower, upper - median)
    )


def rms(values: Array | None) -> float:
    """The root of the mean square, or NaN if there are no values."""
    return np.nan if values is None else float(np.sqrt(np.mean(values**2)))


def _against_truth(spectrum: ModelSpectrum, truth: Array) -> ModelSpectrum:
    median = spectrum.delta2_mk2
    z = z_scores(median, spectrum.lower_68, spectrum.upper_68, truth)
    z_paper = z_scores(median, spectrum.lower_68_paper, spectrum.upper_68_paper, truth)
    return replace(spectrum, truth_mk2=truth, z=z, z_paper=z_paper)


def score_model(
    data: FitPair, null: FitPair | None, assessment: Assessment, truth: Array | None
) -> ModelScore:
    """Gather what is known of one model.

    Parameters
    ----------
    data, null : FitPair
        Its fits to the data and to the null data. Real data have no null data.
    assessment : Assessment
        What follows from its fit to the data.
    truth : array [k bin], optional
        The true signal's Delta^2 in mK^2, which only a simulation has.
    """
    fits = {"data": data.model, "data_no21": data.no_signal}
    fits |= {"null": null.model, "null_no21": null.no_signal} if null else {}
    spectrum = assessment.spectrum if truth is None else _against_truth(assessment.spectrum, truth)
    return ModelScore(
        log_z=data.model.log_z,
        log_z_err=data.model.log_z_err,
        log_z_no21=data.no_signal.log_z,
        log_z_no21_err=data.no_signal.log_z_err,
        delta_log_z_21=data.delta_log_z_21,
        null=null_test(null) if null else NullTest(),
        rmse_mk2=rms(None if truth is None else spectrum.delta2_mk2 - truth),
        rms_z=rms(spectrum.z),
        rms_z_paper=rms(spectrum.z_paper),
        spectrum=spectrum,
        injection=assessment.injection,
        rival=assessment.rival,
        cross_night=assessment.cross_night,
        diagnostics=data.model.diagnostics,
        posterior=data.model.posterior,
        samplers={name: each.sampler for name, each in fits.items()},
    )
