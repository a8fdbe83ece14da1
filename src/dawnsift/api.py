"""Reading a cube, fitting a model and getting its spectrum, without the workflow.

Each `config` is a dictionary that overlays config/config.yaml, as a config file does.
"""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.result import Result
from dawnsift.core.seeds import child_seed, stream
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.formats.stored import as_mapping
from dawnsift.gpr import specification
from dawnsift.gpr.checks.diagnostics import diagnose
from dawnsift.gpr.components import component_cubes
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.fit import fit
from dawnsift.gpr.model import Model
from dawnsift.gpr.results import Assessment
from dawnsift.gpr.spectrum.assessment import assess
from dawnsift.gpr.vae.decoder import Decoder
from dawnsift.ingest.images import stack
from dawnsift.ingest.reading import fitted_cube
from dawnsift.ingest.visibility_files import copy_stokes, files_of, numbers_in_band, open_file
from dawnsift.planning import bands
from dawnsift.planning.models import check_models
from dawnsift.planning.ranges import with_ranges_of
from dawnsift.planning.runs import plan_runs
from dawnsift.settings.data import Night
from dawnsift.settings.gpr import Components
from dawnsift.settings.reading import load_settings
from dawnsift.settings.whole import Run, Settings

type Config = Mapping[str, Any]
type Files = str | Path | Sequence[str | Path] | None
type Noise = Files | dict[str, Files]
type Beam = str | Path | dict[str, float] | None


def _prepared(run: Run, night: Night, folder: Path) -> list[str]:
    """Do in a scratch folder what the workflow's jobs do to one night's visibilities."""
    if not night.visibilities:
        return []
    files, copies = files_of(night), []
    for number in numbers_in_band(night):
        copies.append(str(folder / f"{number}.h5"))
        copy_stokes(files[number], copies[-1], night, bands.copied_reach_m(run))
    if not bands.is_imaged(run):
        return copies
    from dawnsift.ingest.visibilities import from_visibilities

    cube = from_visibilities(copies, night, run.imaging.natural, run.cube.cells)
    write_cube(folder / "cube.h5", cube)
    return [str(folder / "cube.h5")]


def _read(config: Config | None, **data: object) -> VisibilityCube:
    stack.cache_clear()  # the files may have changed since the last call
    open_file.cache_clear()
    given = {key: value for key, value in data.items() if value is not None}
    own = {"name": "python", "data": given, "gpr": {"fit": ["analytic"]}}
    run, *others = plan_runs(load_settings(config or {}, own))
    if others:
        raise InputError("data.bands_mhz: a cube is of one band. Read each in turn.")
    if run.data.subtract:
        raise InputError("data.subtract is only done by the workflow: use dawnsift run.")
    rng = stream(child_seed(run.seed, "filling"))
    with tempfile.TemporaryDirectory() as scratch:
        prepared = [
            _prepared(run, each, Path(scratch, str(n))) for n, each in enumerate(run.nights)
        ]
        cube = fitted_cube(run.nights, prepared, run.cube.cells, rng)
    return replace(cube, cosmology=run.cosmology.universe)


def read_cube(
    path: str | Path, noise: Noise = None, beam: Beam = None, config: Config | None = None
) -> VisibilityCube:
    """Read gridded visibilities, from an HDF5 file of ps_eor's or of dawnsift's.

    Parameters
    ----------
    path : path
    noise, beam : optional
        As `data.noise` and `data.beam` are in a config.
    config : dict, optional
        Any other settings.

    Returns
    -------
    VisibilityCube
        Its `data` are [channel, cell] in kelvin.
    """
    return _read(config, cube=path, noise=noise, beam=beam)


def read_images(
    images: Files,
    psf: Files = None,
    noise: Noise = None,
    beam: Beam = None,
    config: Config | None = None,
) -> VisibilityCube:
    """Read and transform dirty FITS `images` and their `psf`. The rest is as for `read_cube`."""
    return _read(config, images=images, psf=psf, noise=noise, beam=beam)


def read_nights(
    nights: Sequence[Config], beam: Beam = None, config: Config | None = None
) -> VisibilityCube:
    """Read one or more nights, each of which may be a cube, images or visibilities.

    Parameters
    ----------
    nights : sequence of dict
        As `data.nights` is in a config.
    beam : optional
        As `data.beam` is.
    config : dict, optional
        Any other settings.

    Returns
    -------
    VisibilityCube
        Its `night_data` are [night, channel, cell] in kelvin, and `data` is their weighted mean.

    Examples
    --------
    >>> cube = read_nights([{"visibilities": "a.uvh5"}, {"visibilities": "b.uvh5"}], beam="hera")
    >>> fit_model(cube, "multi_night").cross_night["delta2_mk2"]
    """
    return _read(config, nights=nights, beam=beam)


@dataclass(frozen=True)
class Fit:
    """A model's evidence and posterior on a cube. What follows from them is worked out when asked."""

    cube: VisibilityCube
    model: Model
    result: Result  # its samples' columns are `model.names`
    no_signal: Model
    settings: Settings

    @property
    def log_z(self) -> float:
        return self.result.log_z

    @cached_property
    def log_z_no21(self) -> float:
        """The evidence of the same model with no 21-cm component."""
        seed = child_seed(self.settings.seed, "twin")
        return fit(self.no_signal, self.settings.gpr.sampler, seed)[0].log_z

    @cached_property
    def assessment(self) -> Assessment:
        """The spectrum with its limits, one injection and the strongest rival, as typed results."""
        rng = stream(self.settings.seed, "recover")
        settings = self.settings.spectrum, self.settings.validation.k_h_mpc
        return assess(self.model, self.result, self.cube, *settings, rng)

    @cached_property
    def spectrum(self) -> dict[str, Array]:
        """`k_h_mpc`, and in mK^2 `delta2_mk2`, its credible intervals and its upper limits."""
        return self.assessment.arrays()

    @property
    def cross_night(self) -> dict[str, Array] | None:
        """The power that the nights share: `k_h_mpc`, `delta2_mk2` and `sigma_mk2`. None for one."""
        return as_mapping(self.assessment.cross_night)

    @cached_property
    def diagnostics(self) -> dict[str, Any]:
        """`faults` has a sentence for each thing that is wrong with the fit."""
        return as_mapping(diagnose(self.model, self.result))

    @cached_property
    def components(self) -> dict[str, VisibilityCube]:
        """Each component's posterior mean, which has less power than the component itself."""
        rng = stream(self.settings.seed, "components")
        return component_cubes(self.model, self.result, self.cube, rng)

    def plot(self, axes: Any = None) -> Any:
        """Draw the spectrum on Matplotlib axes, by default those of a new figure, and give them."""
        from matplotlib import pyplot

        from dawnsift.report.spectra import draw_spectrum

        axes = axes or pyplot.subplots(layout="constrained")[1]
        draw_spectrum(axes, self.assessment.spectrum)
        axes.legend()
        return axes


def fit_model(
    cube: VisibilityCube,
    model: str | Components = "analytic",
    decoder: str | Path | None = None,
    config: Config | None = None,
) -> Fit:
    """Fit a model of `gpr.models` by its name, or one written out as they are.

    A `vae` kernel needs the `decoder` that a run on this band left in its cache.
    """
    gpr = {"fit": [model]} if isinstance(model, str) else {"fit": ["own"], "models": {"own": model}}
    settings = load_settings(config or {}, {"gpr": gpr})
    if config and "cosmology" in config:  # or else the cube keeps the one that it was read with
        cube = replace(cube, cosmology=settings.cosmology.universe)
    settings = with_ranges_of(cube, settings)
    check_models(settings.gpr)
    (components,) = settings.gpr.fitted.values()
    data = GroupedData.of(cube, settings.cube.baseline_edges)
    learned = Decoder.read(decoder) if decoder else None
    bound, no_signal = (
        Model(each, data, learned)
        for each in (components, specification.without_signal(components))
    )
    result, _ = fit(bound, settings.gpr.sampler, child_seed(settings.seed, "fit"))
    return Fit(cube, bound, result, no_signal, settings)
