"""One inference: data, simulations and priors, joined into a likelihood for each variant."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from dawnsift.core.units import Array
from dawnsift.denoise.models import load_denoiser
from dawnsift.inference.external import External
from dawnsift.inference.footprint import Footprint
from dawnsift.inference.forward import Forward, Interpolated, Observer, Prediction, Space, direct
from dawnsift.inference.likelihood import SpectrumLikelihood, measure_correlation, measure_scale
from dawnsift.inference.measurements import Measurements
from dawnsift.inference.simulations import Simulations, model_grid, named
from dawnsift.settings.tasks import ProblemSettings

POINTS_AT_ONCE = 512


def _no_data(delta2: Array) -> tuple[Array, Array]:
    return np.empty((len(delta2), 0)), np.empty((len(delta2), 0))


@dataclass(frozen=True)
class Problem:
    """One variant of an inference: its data, its simulations and its likelihood.

    Attributes
    ----------
    settings : ProblemSettings
    variant : {"all_modes", "mu_cut", "denoised"}
        Whether the model is averaged over whole shells, or over the data's modes only, or is
        denoised and then averaged over the data's modes.
    design : Simulations
        The simulations that the emulators interpolate between.
    data : Measurements, optional
        The 21-cm data. Without them, only the external likelihoods apply.
    scatter : Simulations, optional
        One model on several initial conditions, which shows the sample variance.
    """

    settings: ProblemSettings
    variant: str
    design: Simulations
    data: Measurements | None = None
    scatter: Simulations | None = None  # one model on other initial conditions

    @classmethod
    def from_files(
        cls,
        settings: ProblemSettings,
        variant: str,
        design: Sequence[str],
        data: Sequence[str] = (),
        scatter: Sequence[str] = (),
    ) -> Self:
        """Build a problem from stored simulations and measurements. `data` has one path or none."""
        measured = Measurements.read(data[0]) if data and settings.likelihoods.spectrum else None
        return cls(
            settings,
            variant,
            Simulations.read(design),
            measured,
            Simulations.read(scatter) if scatter else None,
        )

    @cached_property
    def space(self) -> Space:
        """The free parameters with their priors, and the fixed ones."""
        return Space(self.settings.free, self.settings.fixed)

    @cached_property
    def redshifts(self) -> Array:
        """The redshifts at which each model is simulated."""
        return np.array(self.settings.model.redshifts, float)

    @cached_property
    def external(self) -> External:
        """The observed luminosity functions, optical depth and dark fraction."""
        return External.observed(self.settings.likelihoods, self.settings.model.cosmology)

    @cached_property
    def observe(self) -> Observer:
        """The function that predicts the data in this variant: see `Footprint.observe`."""
        if self.data is None:
            return _no_data
        footprint = Footprint(
            model_grid(self.settings.model), self.redshifts, self.data, self.settings.mu_min
        )
        denoiser = load_denoiser(self.settings.denoiser) if self.variant == "denoised" else None
        return lambda delta2: footprint.observe(delta2, self.variant == "all_modes", denoiser)

    @cached_property
    def correlation(self) -> Array:
        """The covariance [datum, datum] of one simulation's errors, in units of the stated ones.

        The stated errors are those that `observe` returns. Without `scatter`, this is the identity.
        """
        if self.data is None or self.scatter is None:
            return np.eye(0 if self.data is None else len(self.data.z))
        seen = self.observe(self.scatter.delta2[~self.scatter.failed])
        scale = measure_scale(self.data, *seen)
        if self.variant == "denoised":  # its error also covers a bias, which scatter cannot show
            scale = np.maximum(scale, 1)
        return measure_correlation(self.data, *seen) * np.outer(scale, scale)

    @cached_property
    def forward(self) -> Forward:
        """The forward model: emulators, or a simulation of each point if `direct_seed` is set."""
        if self.settings.direct_seed is not None:
            return direct(self.settings.model, self.settings.direct_seed, self.observe)
        data_z = np.empty(0) if self.data is None else self.data.z
        return Interpolated(self.space, self.design, self.settings.model, data_z, self.observe)

    def score(
        self, model: Prediction, externals: Sequence[External], values: Array | None
    ) -> Array:
        """Compute the log-likelihood of some models, for several data sets at once.

        Parameters
        ----------
        model : Prediction
        externals : sequence of External
            The external data of each data set.
        values : array [datum, data set] or None
            The measured Delta^2 of each data set, in mK^2. None leaves the 21-cm data out.

        Returns
        -------
        array [point, data set]
            It is minus infinity for a model that is not usable.
        """
        predicted = self.external.predict(named(model.params), self.redshifts, model.neutral)
        total = np.array([each.log_likelihood(predicted) for each in externals]).T
        if self.data is not None and values is not None:
            total += SpectrumLikelihood(self.data, self.correlation, model)(values)
        return np.where(model.usable[:, None], total, -np.inf)

    def log_likelihood(self, unit: Array) -> Array:
        """The log-likelihood [point] at points [point, free parameter] of the unit cube."""
        values = None if self.data is None else self.data.delta2[:, None]
        batches = np.array_split(self.space.from_unit(unit), -(-len(unit) // POINTS_AT_ONCE))
        return np.concatenate(
            [self.score(self.forward(each), [self.external], values)[:, 0] for each in batches]
        )
