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
    """Read gridded visibilities from an HDF5 file that ps_eor or dawnsift wrote.

    Parameters
    ----------
    path : str or Path
        The HDF5 cube.
    noise : path, str or dict, optional
        Where the noise variance comes from, as for `data.noise` in a config: a noise cube,
        `{"even": files, "odd": files}` or `"channel_differences"`. A cube that dawnsift wrote
        holds its own noise.
    beam : str, path or dict, optional
        The primary beam, as for `data.beam`: a name such as `"ska_low"`, a beam file, or
        `{"gaussian_fwhm_deg": 9.3}`. Without a beam, spectra are those of the apparent sky.
    config : dict, optional
        Any other settings, nested as in a config file.

    Returns
    -------
    VisibilityCube
        Its `data` are [channel, cell] in K, and its `noise_variance` is in K^2.

    Raises
    ------
    InputError
        If a file or a setting cannot be used.

    Examples
    --------
    >>> cube = read_cube("vis.h5", noise="noise.h5", beam="ska_low")
    >>> channels, cells = cube.data.shape
    """
    return _read(config, cube=path, noise=noise, beam=beam)


def read_images(
    images: Files,
    psf: Files = None,
    noise: Noise = None,
    beam: Beam = None,
    config: Config | None = None,
) -> VisibilityCube:
    """Read dirty FITS images, and Fourier transform them into gridded visibilities.

    Parameters
    ----------
    images : path, glob pattern or sequence of paths
        One FITS cube, or a file for each channel, in Jy/beam, Jy/pixel or K.
    psf : path, glob pattern or sequence of paths, optional
        The point spread functions. Images in Jy/beam need them, and the others take none.
    noise : path, str or dict, optional
        Where the noise variance comes from, as for `data.noise` in a config: noise images, a noise
        cube, `{"even": files, "odd": files}`, `"stokes_v"` or `"channel_differences"`.
    beam : str, path or dict, optional
        The primary beam, as for `read_cube`.
    config : dict, optional
        Any other settings, nested as in a config file.

    Returns
    -------
    VisibilityCube
        Its `data` are [channel, cell] in K, and its `noise_variance` is in K^2.

    Raises
    ------
    InputError
        If a file or a setting cannot be used.

    Examples
    --------
    >>> cube = read_images("*-I-dirty.fits", "*-psf.fits", noise="*-V-dirty.fits", beam="beam.fits")
    """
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
    """A Gaussian-process model fitted to a cube, as `fit_model` returns it.

    The spectrum, the components and the diagnostics are computed when first used, and then kept.

    Attributes
    ----------
    cube : VisibilityCube
        The data that were fitted.
    model : Model
        The kernels and their priors, bound to those data.
    result : Result
        The evidence and the posterior. Its `samples` are [sample, parameter], with the columns that
        `model.names` lists.
    no_signal : Model
        The same model without its 21-cm component.
    settings : Settings
        All the settings of the fit, with the defaults filled in.

    Examples
    --------
    >>> fit = fit_model(cube, "analytic")
    >>> log_bayes_factor = fit.log_z - fit.log_z_no21
    >>> k, limit = fit.spectrum["k_h_mpc"], fit.spectrum["upper_limit_95"]
    >>> fit.plot().figure.savefig("spectrum.png")
    """

    cube: VisibilityCube
    model: Model
    result: Result  # its samples' columns are `model.names`
    no_signal: Model
    settings: Settings

    @property
    def log_z(self) -> float:
        """The natural logarithm of the model's Bayesian evidence, ln Z."""
        return self.result.log_z

    @cached_property
    def log_z_no21(self) -> float:
        """The ln Z of the no-signal model. The first use of this runs a second fit."""
        seed = child_seed(self.settings.seed, "twin")
        return fit(self.no_signal, self.settings.gpr.sampler, seed)[0].log_z

    @cached_property
    def assessment(self) -> Assessment:
        """The spectrum with its limits, an injection test and the strongest rival model."""
        rng = stream(self.settings.seed, "recover")
        settings = self.settings.spectrum, self.settings.validation.k_h_mpc
        return assess(self.model, self.result, self.cube, *settings, rng)

    @cached_property
    def spectrum(self) -> dict[str, Array]:
        """The recovered 21-cm power spectrum, as a dictionary of the arrays in `assessment`.

        The main ones are [k bin]: `k_h_mpc`, the posterior median `delta2_mk2`, the ends of its
        credible intervals, such as `lower_68` and `upper_68`, and `upper_limit_95`. Those powers
        are Delta^2 in mK^2.
        """
        return self.assessment.arrays()

    @property
    def cross_night(self) -> dict[str, Array] | None:
        """The power that different nights share, or None if the cube has only one night.

        It holds `k_h_mpc`, `delta2_mk2` and its error `sigma_mk2`, each [k bin], and `coherence`,
        which is [k bin, night, night].
        """
        return as_mapping(self.assessment.cross_night)

    @cached_property
    def diagnostics(self) -> dict[str, Any]:
        """Checks of the fit's convergence, priors and residuals, by name.

        The entry `faults` has a sentence for each thing that is wrong with the fit.
        """
        return as_mapping(diagnose(self.model, self.result))

    @cached_property
    def components(self) -> dict[str, VisibilityCube]:
        """The posterior mean of each component, by name, as a cube [channel, cell] in K.

        A posterior mean has less power than the component itself, so take the 21-cm power from
        `spectrum`, and not from these cubes.
        """
        rng = stream(self.settings.seed, "components")
        return component_cubes(self.model, self.result, self.cube, rng)

    def plot(self, axes: Any = None) -> Any:
        """Draw the recovered 21-cm power spectrum.

        Parameters
        ----------
        axes : matplotlib.axes.Axes, optional
            Where to draw. By default, a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.
        """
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
    """Fit a Gaussian-process model of the foregrounds and the 21-cm signal to a cube.

    Parameters
    ----------
    cube : VisibilityCube
        The data, from `read_cube`, `read_images` or `read_nights`.
    model : str or dict, optional
        The name of a model in the config's `gpr.models`, or a dictionary of components written in
        the same way. The component named `signal` is the 21-cm one.
    decoder : str or Path, optional
        The trained VAE, which a `vae` kernel needs. A run on the same band leaves it in
        `cache/vae/*/decoder-*.npz`.
    config : dict, optional
        Any other settings, nested as in a config file.

    Returns
    -------
    Fit
        The evidence and the posterior, from which it computes the 21-cm power spectrum.

    Raises
    ------
    InputError
        If the model or a setting is not valid.

    Examples
    --------
    >>> cube = read_cube("vis.h5", noise="noise.h5", beam="ska_low")
    >>> fit = fit_model(cube, "analytic")
    >>> k, delta2 = fit.spectrum["k_h_mpc"], fit.spectrum["delta2_mk2"]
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
