"""The embedded simulator. This module is an `engine.Simulator`, which documents its functions."""

from collections.abc import Callable
from pathlib import Path

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.coordinates import complete_lmn
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.observation import Observation
from dawnsift.core.progress import track
from dawnsift.core.units import Array
from dawnsift.formats.measurement_set import write_ms
from dawnsift.telescope.beam import mean_beam
from dawnsift.telescope.noise import Noise
from dawnsift.telescope.predict_pixels import PixelPredictor

ACCURACY = 1e-7  # the diffuse sky is 1e5 times brighter than the signal


def _write(path: str | Path, observation: Observation, at: Callable[[float], Array]) -> None:
    write_ms(path, observation, map(at, track(observation.times_mjd, "time samples")))


def simulate_sky(
    path: str | Path, observation: Observation, sky: Catalogue | ImageCube, beam: bool = True
) -> None:
    """Write the visibilities of a catalogue, or of an image in Jy/pixel."""
    if isinstance(sky, Catalogue):
        from dawnsift.telescope.predict_track import catalogue_samples  # loads numba

        write_ms(path, observation, catalogue_samples(observation, sky, beam))
    else:
        _write(path, observation, PixelPredictor(observation, sky, ACCURACY, beam))


def simulate_noise(path: str | Path, observation: Observation, seed: int) -> None:
    """Write a realisation of the thermal noise."""
    _write(path, observation, Noise(observation, seed))


def beam_image(observation: Observation, grid: Grid) -> Array:
    """The time-averaged power beam [channel, y, x], which is one at the phase centre."""
    lmn = complete_lmn(*grid.lm).reshape(-1, 3)
    return mean_beam(observation, lmn).reshape(-1, grid.size, grid.size)
