"""The likelihoods that need no 21-cm data: luminosity functions, optical depth, dark fraction."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from dawnsift.core.cosmology import Cosmology
from dawnsift.core.units import Array
from dawnsift.inference.galaxies import Parameters, luminosity_function
from dawnsift.inference.history import REDSHIFTS, history, optical_depth
from dawnsift.settings.inference import Likelihoods

LUMINOSITY_FUNCTIONS = Path(__file__).with_name("hst_uvlf.csv")  # under three lines of header
BRIGHTEST = -20.0  # brighter galaxies are dimmed by dust, which the model lacks
DEPTH, DEPTH_ABOVE, DEPTH_BELOW = 0.0569, 0.0081, 0.0086  # Qin et al. 2020, from Planck
DARK_Z, DARK_NEUTRAL, DARK_SIGMA = 5.9, 0.06, 0.05  # McGreer et al. 2015


@dataclass(frozen=True)
class Predicted:
    """What some models predict for the external data.

    Attributes
    ----------
    galaxies : array [point, datum]
        The UV luminosity function, in galaxies per Mpc^3 and magnitude.
    depth : array [point]
        The CMB's Thomson optical depth.
    dark : array [point]
        The neutral fraction at z = 5.9, which the dark fraction of quasar spectra limits.
    """

    galaxies: Array
    depth: Array
    dark: Array


@dataclass(frozen=True)
class External:
    """The data other than the 21-cm spectrum, and their likelihood.

    Attributes
    ----------
    used : Likelihoods
        Which kinds of data count.
    cosmology : Cosmology
    z, magnitude : array [datum]
        The redshift and the absolute UV magnitude of each point of the luminosity functions.
    galaxies, sigma : array [datum]
        The luminosity function there, and its error, in galaxies per Mpc^3 and magnitude.
    depth : float
        The measured Thomson optical depth of the CMB.
    """

    used: Likelihoods
    cosmology: Cosmology
    z: Array
    magnitude: Array
    galaxies: Array
    sigma: Array
    depth: float = DEPTH

    @classmethod
    def observed(cls, used: Likelihoods, cosmology: Cosmology) -> Self:
        """Read the luminosity functions that dawnsift ships."""
        columns = np.loadtxt(LUMINOSITY_FUNCTIONS, delimiter=",", skiprows=3, unpack=True)
        z, magnitude, galaxies, sigma = columns[:, columns[1] > BRIGHTEST]
        return cls(used, cosmology, z, magnitude, galaxies, sigma)

    def predict(self, values: Parameters, redshifts: Array, neutral: Array) -> Predicted:
        """Predict the external data for some models.

        `values` holds each parameter as [point, 1], and `neutral` the neutral fractions
        [point, redshift] at the ascending `redshifts`.
        """
        galaxies = np.empty((len(neutral), len(self.z)))
        for z in np.unique(self.z):
            galaxies[:, self.z == z] = luminosity_function(
                values, z, self.magnitude[self.z == z], self.cosmology
            )
        ionised = history(redshifts, neutral, np.r_[REDSHIFTS, DARK_Z])
        return Predicted(
            galaxies, optical_depth(ionised[:, :-1], self.cosmology), 1 - ionised[:, -1]
        )

    def log_likelihood(self, model: Predicted) -> Array:
        """The log-likelihood [point] of the data that are `used`, up to a constant."""
        depth_sigma = np.where(model.depth > self.depth, DEPTH_ABOVE, DEPTH_BELOW)
        squares = {
            "luminosity_function": np.sum(
                ((model.galaxies - self.galaxies) / self.sigma) ** 2, axis=1
            ),
            "optical_depth": ((model.depth - self.depth) / depth_sigma) ** 2,
            "dark_fraction": (np.maximum(model.dark - DARK_NEUTRAL, 0) / DARK_SIGMA) ** 2,
        }
        used = [each * getattr(self.used, name) for name, each in squares.items()]
        return -0.5 * np.sum(used, axis=0)

    def remeasured(self, truth: Predicted, rng: np.random.Generator) -> Self:
        """Draw mock data about the first model of `truth`, with the real data's errors.

        The dark fraction is a limit, and stays as it is.
        """
        depth = rng.normal(truth.depth[0], (DEPTH_ABOVE + DEPTH_BELOW) / 2)
        return replace(self, galaxies=rng.normal(truth.galaxies[0], self.sigma), depth=depth)
