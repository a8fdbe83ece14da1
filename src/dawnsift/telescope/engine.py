"""What a simulator of visibilities must do. `simulate` and `oskar.Oskar` are the two engines."""

from pathlib import Path
from typing import Protocol

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.observation import Observation
from dawnsift.core.units import Array


class Simulator(Protocol):
    """An engine that observes a sky. Every engine writes the same Measurement Sets."""

    def simulate_sky(
        self,
        path: str | Path,
        observation: Observation,
        sky: Catalogue | ImageCube,
        beam: bool = True,
    ) -> None:
        """Write the Stokes I visibilities of a sky, in Jy, as a Measurement Set.

        Parameters
        ----------
        path : path
            The Measurement Set to make.
        observation : Observation
        sky : Catalogue or ImageCube
            An image must be in Jy/pixel, on the observation's channels.
        beam : bool
            Whether the sky is seen through the primary beam. Pass False if its fluxes are already
            apparent ones.
        """

    def simulate_noise(self, path: str | Path, observation: Observation, seed: int) -> None:
        """Write a realisation of the thermal noise, in Jy, as a Measurement Set."""

    def beam_image(self, observation: Observation, grid: Grid) -> Array:
        """The time-averaged power beam [channel, y, x], which is one at the phase centre."""
