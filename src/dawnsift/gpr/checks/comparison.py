"""Bayes factors, null tests, and how far each recovered spectrum is from the truth."""

from dataclasses import dataclass

import numpy as np

from dawnsift.core.units import Array
from dawnsift.formats.records import Record

# These start the keys of an assessment that belong to its injection, its rival and its cross-night power.
INJECTION, RIVAL, CROSS_NIGHT = "injection_", "rival_", "cross_night_"


@dataclass(frozen=True)
class Pair:
    """The fit records of a model and of its no-signal model, on one data set."""

    model: Record
    no_signal: Record

    @property
    def delta_log_z_21(self) -> float:
        return float(self.model["log_z"] - self.no_signal["log_z"])

    @property
    def error(self) -> float:
        return float(np.hypot(self.model["log_z_err"], self.no_signal["log_z_err"]))


def null_test(pair: Pair) -> Record:
    """On data with no signal, a model passes if its 21-cm component lowers the evidence."""
    delta = -pair.delta_log_z_21
    verdict = "inconclusive" if abs(delta) < 2 * pair.error else "pass" if delta > 0 else "fail"
    return {
        "delta_log_z": delta,
        "delta_log_z_err": pair.error,
        "verdict": verdict,
        "log_z": pair.model["log_z"],
        "log_z_no21": pair.no_signal["log_z"],
    }


def z_scores(median: Array, lower: Array, upper: Array, truth: Array) -> Array:
    """Distances from the truth, in units of the 68% interval on the truth's side."""
    return np.asarray(
        np.abs(median - truth) / np.where(median >= truth, median - lower, upper - median)
    )


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _against_truth(spectrum: dict[str, Array], truth: Array | None) -> Record:
    if truth is None:
        unknown = dict.fromkeys(("truth_mk2", "z", "z_paper"))
        return dict.fromkeys(("rmse_mk2", "rms_z", "rms_z_paper")) | {
            "spectrum": spectrum | unknown
        }
    median = spectrum["delta2_mk2"]
    z = z_scores(median, spectrum["lower_68"], spectrum["upper_68"], truth)
    z_paper = z_scores(median, spectrum["lower_68_paper"], spectrum["upper_68_paper"], truth)
    return {
        "rmse_mk2": rms(median - truth),
        "rms_z": rms(z),
        "rms_z_paper": rms(z_paper),
        "spectrum": {**spectrum, "truth_mk2": truth, "z": z, "z_paper": z_paper},
    }


def score_model(
    data: Pair, null: Pair | None, assessment: dict[str, Array], truth: Array | None
) -> Record:
    """One model's entry in the summary. Real data have neither null data nor a truth."""
    fits = {"data": data.model, "data_no21": data.no_signal}
    fits |= {"null": null.model, "null_no21": null.no_signal} if null else {}
    parts = INJECTION, RIVAL, CROSS_NIGHT
    spectrum = {key: each for key, each in assessment.items() if not key.startswith(parts)}
    injection, rival, cross_night = (
        {key.removeprefix(part): each for key, each in assessment.items() if key.startswith(part)}
        for part in parts
    )
    return {
        "log_z": data.model["log_z"],
        "log_z_err": data.model["log_z_err"],
        "log_z_no21": data.no_signal["log_z"],
        "log_z_no21_err": data.no_signal["log_z_err"],
        "delta_log_z_21": data.delta_log_z_21,
        "null": null_test(null) if null else dict.fromkeys(null_test(data)),
        **_against_truth(spectrum, truth),
        "injection": injection,
        "rival": rival,
        "cross_night": cross_night or None,
        "diagnostics": data.model["diagnostics"],
        "posterior": data.model["posterior"],
        "samplers": {name: record["sampler"] for name, record in fits.items()},
    }


def rank(models: dict[str, Record]) -> Record:
    """The models from the highest evidence down, with log Bayes factors against the best."""
    order = sorted(models, key=lambda name: -models[name]["log_z"])
    best = models[order[0]]["log_z"]
    return {
        "best_model": order[0],
        "models": {
            name: {**models[name], "log_bayes_factor": models[name]["log_z"] - best}
            for name in order
        },
    }
