"""The full validation of a run's models, from and to its files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from dawnsift.core.progress import track
from dawnsift.core.seeds import stream
from dawnsift.formats.chains import read_fit
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.gpr import specification
from dawnsift.gpr.checks.injection import Injector, corrected_for_loss, injected_spectrum
from dawnsift.gpr.checks.realisations import GaussianField, measured_covariance
from dawnsift.gpr.checks.subtraction_loss import SubtractedInjection
from dawnsift.gpr.checks.trials import Trials, coverage, null_distribution
from dawnsift.gpr.checks.validation_results import (
    ModelValidation,
    NamedInjection,
    Realisations,
    SignalTrials,
)
from dawnsift.gpr.checks.verdicts import judged_bins, measured_ratios
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fit import load_model
from dawnsift.gpr.results import Injection
from dawnsift.gpr.spectrum.measured import Reach
from dawnsift.gpr.summary import GprSummary, ModelScore
from dawnsift.gpr.warm_start import WarmStartFit
from dawnsift.settings.gpr import ValidationSettings
from dawnsift.settings.tasks import ValidationTask
from dawnsift.spectra.power import cube_spectra

RECOMMENDED = "recommended"  # or the best, where none is


def chosen(summary: GprSummary, wanted: str, all_wanted: Sequence[str]) -> str | None:
    """The name of the model that an entry of `validation.models` stands for.

    It is None if the entry is "recommended", and `all_wanted` already names that model.
    """
    if wanted != RECOMMENDED:
        return wanted
    leading = summary.upper_limits.model
    return None if leading in all_wanted else leading


def injection_level(summary: GprSummary) -> float:
    """The Delta^2 in mK^2 at the pivot of a validation's injections of strength one.

    Every model gets the same injections, so this is the level of the leading model.
    """
    return summary.leading.injection.level_mk2


def through_subtraction(settings: ValidationSettings) -> list[tuple[str, float]]:
    """The shape's name and the strength of each injection that is made before the subtraction.

    Each shape passes through the subtraction once, and they take the strengths in turn. Their files
    are numbered from 1, since 0 is the injection that every run makes.
    """
    strengths = settings.strengths
    return [(name, strengths[n % len(strengths)]) for n, name in enumerate(settings.shapes)]


@dataclass(frozen=True)
class ValidatedModel:
    """One model of a finished run, whose folder is `run`."""

    name: str
    task: ValidationTask
    run: str
    decoder: list[str]
    summary: GprSummary

    @classmethod
    def of(cls, wanted: str, task: ValidationTask, run: str, decoder: list[str]) -> Self | None:
        """The model that an entry of `validation.models` stands for: see `chosen`."""
        summary = GprSummary.read(f"{run}/gpr/summary.json")
        name = chosen(summary, wanted, task.validation.models)
        return cls(name, task, run, decoder, summary) if name else None

    def _fitted(self, dataset: str, no_signal: bool = False) -> tuple[WarmStartFit, Estimator]:
        task, cube = self.task, f"{self.run}/cubes/{dataset}.h5"
        name, components = self.name, task.models[self.name]
        if no_signal:
            name, components = (
                specification.no_signal_name(components),
                specification.without_signal(components),
            )
        model = load_model(components, task.cube, cube, *self.decoder)
        fitted = read_fit(f"{self.run}/gpr/fits/{dataset}/{name}/fit.json")
        estimator = Estimator.of(read_cube(cube), model.data, task.spectrum)
        return WarmStartFit(model, fitted), estimator

    def _trials(self, dataset: str, *others: str) -> Trials:
        """On what the subtraction left of the foregrounds: the data set less its `others`."""
        (model, estimator), (no_signal, _) = (
            self._fitted(dataset),
            self._fitted(dataset, no_signal=True),
        )
        rest = sum(read_cube(f"{self.run}/cubes/{name}.h5").data for name in others)
        return Trials(model, no_signal, estimator, estimator.cube.data - rest)

    def realisations(self, numbers: range) -> Realisations:
        """Fit the realisations of these `numbers`, each with a signal and with none.

        A realisation is the same for every model, however they are split between jobs.
        """
        data, null = self._trials("data", "signal", "noise"), self._trials("null", "null_noise")
        covariance = measured_covariance(
            read_cube(f"{self.run}/cubes/signal.h5"), data.estimator.data
        )
        field, seed = GaussianField(covariance, data.estimator), self.task.seed
        rows, nulls, widths = [], [], prior_widths(self.task.validation)
        for number in track(numbers, "realisations"):
            rng, null_rng = (stream(seed, kind, number) for kind in ("signal", "null"))
            rows.append(data.with_signal(field.draw(rng), rng))
            nulls.append(null.null(widths, null_rng))
        return Realisations(
            with_signal=SignalTrials.joined(rows), null_delta_log_z_21=np.array(nulls)
        )

    def injections(self, subtracted: bool) -> list[NamedInjection]:
        """Inject every shape at every strength into the cube, and recover each.

        If `subtracted`, the injections that were made before the subtraction are recovered too.
        """
        task, settings = self.task, self.task.validation
        recovered = self.summary.models[self.name].spectrum.delta2_mk2
        warm_start, estimator = self._fitted("data")
        reach = Reach.of(warm_start.model, warm_start.fitted, estimator)
        injector = Injector(warm_start, reach, recovered, settings.k_h_mpc)
        level, made = injection_level(self.summary), []

        def keep(shape: str, strength: float, where: str, result: Injection) -> None:
            name, k = f"{shape} at {strength:g}, {where}", estimator.shells.k
            made.append(
                NamedInjection(
                    **vars(result),
                    name=name,
                    shape=shape,
                    strength=strength,
                    where=where,
                    k_h_mpc=k,
                )
            )

        for shape in track(settings.shapes, "shapes"):
            for strength in settings.strengths:
                delta2 = injected_spectrum(settings.shapes[shape], strength * level)
                result = injector.in_cube(delta2, stream(task.seed, shape, strength))
                keep(shape, strength, "in the cube", result)
        for number, (shape, strength) in enumerate(through_subtraction(settings) * subtracted, 1):
            paths = (f"{self.run}/cubes/{kind}_{number}.h5" for kind in ("injection", "injected"))
            cubes = SubtractedInjection(*map(read_cube, paths))
            edges = task.cube.baseline_edges, task.spectrum.k_edges
            injected = cube_spectra(cubes.alone, *edges, task.spectrum.taper).delta2_mk2
            delta2 = injected_spectrum(settings.shapes[shape], strength * level)
            result = injector.through_subtraction(
                cubes, delta2, injected, stream(task.seed, number)
            )
            keep(shape, strength, "before subtraction", result)
        return made


def prior_widths(settings: ValidationSettings) -> list[float]:
    """The middle shares of the 21-cm variance's prior that are tested, starting with all of it."""
    return [1.0, *settings.narrower_priors]


def tally(
    model: ModelScore,
    injections: list[NamedInjection],
    batches: Sequence[Realisations],
    settings: ValidationSettings,
) -> ModelValidation:
    """Add up one model's validation. Real data have no `batches` of realisations."""
    spectrum = model.spectrum
    k, limit = spectrum.k_h_mpc, spectrum.upper_limit_95
    judged = judged_bins(k, settings.k_h_mpc)
    ratios = [ratio for each in injections for ratio in measured_ratios(each, judged)]
    # The run's limit is already raised by the loss of its own injection, which must count only once.
    kept = np.ones(len(k)) if spectrum.subtraction_ratio is None else spectrum.subtraction_ratio
    counted = corrected_for_loss(np.ones(len(k)), kept)
    uncorrected = np.divide(limit, counted, limit.copy(), where=np.isfinite(counted))
    losses = [each.subtraction_ratio for each in injections if each.subtraction_ratio is not None]
    limits = [limit, *(corrected_for_loss(uncorrected, each) for each in losses)]
    covered, null = None, None
    if trials := [each.with_signal for each in batches if each.with_signal]:
        gains = np.concatenate([each.null_delta_log_z_21 for each in batches])
        covered = coverage(SignalTrials.joined(trials), judged)
        null = null_distribution(gains, prior_widths(settings), model.delta_log_z_21)
    return ModelValidation(
        coverage=covered,
        null=null,
        min_recovered_ratio=min(ratios, default=None),
        k_h_mpc=k,
        judged=judged,
        upper_limit_95=np.max(limits, axis=0),
        injections=injections,
    )
