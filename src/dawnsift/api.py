"""Reading a cube, fitting a model and getting its spectrum, without the workflow.

Each `config` is a dictionary that overlays config/config.yaml, as a config file does.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from dawnsift.config import bands
from dawnsift.config.checks import fit_settings, validate
from dawnsift.config.load import defaults, overlaid
from dawnsift.cube import VisibilityCube
from dawnsift.errors import InputError
from dawnsift.gpr import specification
from dawnsift.gpr.assessment import assess
from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.diagnostics import diagnose
from dawnsift.gpr.export import component_cubes
from dawnsift.gpr.fit import fit
from dawnsift.gpr.model import Model
from dawnsift.gpr.vae import Decoder
from dawnsift.ingest.cubes import from_cube
from dawnsift.ingest.images import Images, stack
from dawnsift.sampling.result import Result
from dawnsift.seeds import child_seed, stream
from dawnsift.spectra.power import baseline_edges
from dawnsift.units import Array, Settings

type Files = str | Path | Sequence[str | Path] | None


def _one_band(config: Settings | None, **files: Files) -> Settings:
    data = {
        key: str(value) if isinstance(value, str | Path) else [str(path) for path in value]
        for key, value in files.items()
        if value is not None
    }
    own = overlaid(config or {}, {"name": "python", "data": data, "gpr": {"fit": ["analytic"]}})
    first, *others = bands.of(validate(overlaid(defaults(), own)))
    if others:
        raise InputError("data.bands_mhz: a cube is of one band. Read each in turn.")
    return first


def read_cube(
    path: str | Path, noise: Files = None, beam: Files = None, config: Settings | None = None
) -> VisibilityCube:
    """ps_eor's cube or ours. `noise` and `beam` are as in the `data` settings."""
    settings = _one_band(config, cube=path, noise=noise, beam=beam)
    return from_cube(settings["data"], settings["cube"])


def read_images(
    images: Files,
    psf: Files = None,
    noise: Files = None,
    beam: Files = None,
    config: Settings | None = None,
) -> VisibilityCube:
    """Dirty FITS images and their PSFs, transformed."""
    stack.cache_clear()  # the files may have changed since the last call
    settings = _one_band(config, images=images, psf=psf, noise=noise, beam=beam)
    return Images(settings["data"]).cube(settings["cube"])


@dataclass(frozen=True)
class Fit:
    """A model's evidence and posterior on a cube. What follows from them is worked out when asked."""

    cube: VisibilityCube
    model: Model
    result: Result  # its samples' columns are `model.names`
    twin: Model
    config: Settings

    @property
    def log_z(self) -> float:
        return self.result.log_z

    @cached_property
    def log_z_no21(self) -> float:
        """The evidence of the same model with no 21-cm component."""
        seed = child_seed(self.config["seed"], "twin")
        return fit(self.twin, self.config["gpr"]["sampler"], seed)[0].log_z

    @cached_property
    def spectrum(self) -> dict[str, Array]:
        """`k_h_mpc`, and in mK^2 `delta2_mk2`, its credible bands and `upper_limit_95`."""
        rng = stream(self.config["seed"], "recover")
        return assess(self.model, self.result, self.cube, self.config["spectrum"], rng)

    @cached_property
    def diagnostics(self) -> Settings:
        """`faults` has a sentence for each thing that is wrong with the fit."""
        return diagnose(self.model, self.result)

    @cached_property
    def components(self) -> dict[str, VisibilityCube]:
        """Each component's posterior mean, which has less power than the component itself."""
        rng = stream(self.config["seed"], "components")
        return component_cubes(self.model, self.result, self.cube, rng)

    def plot(self, axes: Any = None) -> Any:
        """Draw the spectrum on Matplotlib axes, by default those of a new figure, and give them."""
        from matplotlib import pyplot

        from dawnsift.plots.spectra import draw_spectrum

        axes = axes or pyplot.subplots(layout="constrained")[1]
        draw_spectrum(axes, self.spectrum)
        axes.legend()
        return axes


def _edges(cube: VisibilityCube, settings: Settings) -> Array:
    """The settings' bins, continued as far as the cube has cells."""
    width, low, length = settings["bin_width"], settings["min_baseline"], cube.baseline
    low += width * min(0, np.floor((length.min() - low) / width))
    high = max(settings["max_baseline"], length.max())
    return baseline_edges({"min_baseline": low, "max_baseline": high, "bin_width": width})


def fit_model(
    cube: VisibilityCube,
    model: str | Settings = "analytic",
    decoder: str | Path | None = None,
    config: Settings | None = None,
) -> Fit:
    """Fit a model of `gpr.models` by its name, or one written out as they are.

    A `vae` kernel needs the `decoder` that a run on this band left in its cache.
    """
    gpr = {"fit": [model]} if isinstance(model, str) else {"fit": ["own"], "models": {"own": model}}
    settings = fit_settings(overlaid(overlaid(defaults(), config or {}), {"gpr": gpr}))
    components = settings["gpr"]["models"][settings["gpr"]["fit"][0]]
    data = BinnedData.of(cube, _edges(cube, settings["cube"]))
    learned = Decoder.read(decoder) if decoder else None
    bound, twin = (
        Model(each, data, learned) for each in (components, specification.twin(components))
    )
    result, _ = fit(bound, settings["gpr"]["sampler"], child_seed(settings["seed"], "fit"))
    return Fit(cube, bound, result, twin, settings)
