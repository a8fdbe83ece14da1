"""Finding a denoiser by its name or file."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from dawnsift.core.units import Array
from dawnsift.denoise.basis import Basis
from dawnsift.denoise.spline_network import SplineDenoiser
from dawnsift.settings.denoiser import ScoreSettings
from dawnsift.settings.plain import restore

NAMED_MODELS = ("shipped", "published")
SHIPPED = Path(__file__).with_name("shipped.safetensors")

# From realisations [spectrum, measured bin] to their means and the errors of those.
type Denoiser = Callable[[Basis, Array], tuple[Array, Array]]


def smoother(basis: Basis, delta2: Array) -> tuple[Array, Array]:
    """Denoise Delta^2 [spectrum, measured bin] with the classical smoother, for comparison.

    The smoother states no error, so the second array is NaN.
    """
    return basis.smooth(delta2), np.full(delta2.shape, np.nan)


def _from_file(path: Path) -> Denoiser:
    from dawnsift.formats.weights import read_weights  # the simulations' environment lacks it

    weights, description = read_weights(path)
    if description["kind"] == "spline":
        return SplineDenoiser(weights)
    from dawnsift.denoise.score import ScoreDenoiser

    settings = restore(ScoreSettings, description["settings"])
    return ScoreDenoiser(weights, settings, description["shapes"])


@cache
def _named(name: str) -> Denoiser:
    if name == "shipped":
        return _from_file(SHIPPED)
    from dawnsift.denoise.published import PublishedDenoiser

    return PublishedDenoiser()


def load_denoiser(model: str | Path) -> Denoiser:
    """Load a denoiser: `shipped`, `published`, or the path of one that the workflow trained."""
    return _named(str(model)) if model in NAMED_MODELS else _from_file(Path(model).expanduser())
