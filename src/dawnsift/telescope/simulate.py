"""The embedded engine: a sky, or noise, as a Measurement Set."""

from collections.abc import Callable
from pathlib import Path

from dawnsift.catalogue import Catalogue
from dawnsift.formats.measurement_set import write_ms
from dawnsift.image import ImageCube
from dawnsift.progress import track
from dawnsift.telescope.noise import Noise
from dawnsift.telescope.observation import Observation
from dawnsift.telescope.predict_catalogue import CataloguePredictor
from dawnsift.telescope.predict_pixels import PixelPredictor
from dawnsift.units import Array

ACCURACY = 1e-7  # the diffuse sky is 1e5 times brighter than the signal


def _write(path: str | Path, observation: Observation, at: Callable[[float], Array]) -> None:
    write_ms(path, observation, map(at, track(observation.times_mjd, "time samples")))


def simulate_sky(
    path: str | Path, observation: Observation, sky: Catalogue | ImageCube, beam: bool = True
) -> None:
    """Pixels must be in Jy/pixel, on the observation's channels. No beam suits apparent flux."""
    if isinstance(sky, Catalogue):
        _write(path, observation, CataloguePredictor(observation, sky, beam))
    else:
        _write(path, observation, PixelPredictor(observation, sky, ACCURACY, beam))


def simulate_noise(path: str | Path, observation: Observation, seed: int) -> None:
    _write(path, observation, Noise(observation, seed))
