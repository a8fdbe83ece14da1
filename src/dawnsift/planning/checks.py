"""Checks that need more than one setting. They run before any job."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dawnsift.core.cosmology import redshift
from dawnsift.core.units import ARCSEC, LIGHT_SPEED
from dawnsift.denoise.models import NAMED_MODELS
from dawnsift.inference.forward import Space
from dawnsift.planning.nights import user_files
from dawnsift.settings.plain import plain
from dawnsift.settings.whole import Run
from dawnsift.sky.own_signal import signal_faults
from dawnsift.sky.patch import inner_radius
from dawnsift.telescope.layouts import build_telescope

SENSITIVITY_MHZ = (50, 350)  # what the table in `telescope.noise` covers


def _observation_faults(run: Run) -> Iterator[str]:
    mhz, (low, high) = run.band.freq_hz / 1e6, SENSITIVITY_MHZ
    if (mhz[0] < low or mhz[-1] > high) and not run.telescope.sefd_jy:
        yield (
            f"band.start_mhz and band.channels give {mhz[0]:g} to {mhz[-1]:g} MHz, but the "
            f"sensitivity table covers {low} to {high} MHz."
        )
    site, dec = (
        build_telescope(run.telescope).latitude,
        np.radians(run.field.dec_deg),
    )
    hour_angle = np.pi * run.observation.track_hours / 24
    if np.sin(site) * np.sin(dec) + np.cos(site) * np.cos(dec) * np.cos(hour_angle) < 0.05:
        yield "field.dec_deg is at or below the horizon within observation.track_hours."
    if run.observation.condensed and run.engines.visibilities == "oskar":
        yield "observation.condensed needs engines.visibilities: embedded: OSKAR's times are evenly spaced."
    for name, count in {
        "snapshot.subbands": run.snapshot.subbands,
        "subtraction.extended.subbands": run.subtraction.extended.subbands,
    }.items():
        if count > len(mhz):
            yield f"{name} is more than band.channels."


def _box_faults(run: Run) -> Iterator[str]:
    box, field = run.lightcone, run.cube.field_deg
    if run.sky.signal:
        yield from signal_faults(
            run.sky.signal, run.band.freq_hz, field, box.box(run.cosmology.universe)
        )
        return
    far, near = run.cosmology.universe.comoving_distance(redshift(run.band.freq_hz[[0, -1]]))
    if box.box_mpc < np.radians(field) * far:
        yield (
            f"lightcone.box_mpc is {box.box_mpc:g}, but cube.field_deg = {field:g} spans "
            f"{np.radians(field) * far:.0f} Mpc. A smaller box would repeat within the field."
        )
    depth = box.box_mpc * (box.depth_cells or box.cells) / box.cells
    if depth < far - near:
        yield f"lightcone.depth_cells gives {depth:.0f} Mpc, but the band spans {far - near:.0f}."


def image_faults(run: Run) -> Iterator[str]:
    """A sentence for each way in which the images do not suit the cube or the subtraction."""
    cube, natural = run.cube, run.imaging.natural
    if cube.longest >= 0.5 / (natural.pixel_arcsec * ARCSEC):
        yield "imaging.natural.pixel_arcsec is too coarse for cube.max_baseline."
    if natural.size * natural.pixel_arcsec / 3600 < 1.9 * cube.field_deg:
        yield "imaging.natural.size must span twice cube.field_deg, which the noise model needs."
    for image in (natural, run.imaging.uniform):
        if image.size * image.pixel_arcsec * ARCSEC > 1:
            yield f"imaging.{image.weighting}.size and pixel_arcsec span more than one radian."
    if run.subtraction.extended.terms > run.subtraction.extended.subbands:
        yield "subtraction.extended.terms is more than subtraction.extended.subbands."


def _sky_faults(run: Run) -> Iterator[str]:
    cube = run.cube
    if cube.longest >= 0.5 / (run.sky.pixel_arcsec * ARCSEC):
        yield "sky.pixel_arcsec is too coarse for cube.max_baseline."
    if inner_radius(run.band, run.telescope) > 0.5:
        yield "telescope.station_diameter_m is too small: the beam's null is beyond half a radian."
    longest = run.observation.max_baseline_m or np.inf
    if longest * run.band.freq_hz[0] / LIGHT_SPEED < cube.longest:
        yield "observation.max_baseline_m does not reach cube.max_baseline in every channel."


def _file_faults(run: Run) -> Iterator[str]:
    for name, value, words in [
        ("sky.sources.catalogue", run.sky.sources.catalogue, ("counts", "gleam")),
        ("sky.diffuse.map", run.sky.diffuse.map, ("uniform", "gsm2016")),
    ]:
        if value not in words and not Path(value).expanduser().is_file():
            yield f"{name}: {value!r} is not {words[0]}, {words[1]} or a file that exists."


def _own_data_faults(run: Run) -> Iterator[str]:
    if run.inference.data == "gpr" and len(run.data.bands_mhz) > 1:
        yield "inference.data: gpr fits one band's spectrum, but data.bands_mhz has several."
    results = Path("results", run.name).resolve()
    for path in user_files(run):
        if Path(path).resolve().is_relative_to(results):
            yield f"{path} is among the results of the run itself. Give the run another name."


def _denoiser_faults(run: Run) -> Iterator[str]:
    denoiser = run.denoiser
    files = [("denoiser.posterior", denoiser.posterior), ("denoiser.spectra", denoiser.spectra)]
    files += [("denoiser.compare", each) for each in denoiser.compare if each not in NAMED_MODELS]
    for name, path in files:
        if path and path != "external" and not Path(path).expanduser().is_file():
            yield f"{name}: the file {path} does not exist."
    for name, (low, high) in plain(denoiser.priors).items():
        if low > high:
            yield f"denoiser.priors.{name} is empty: its bounds must ascend."
    for name, ensemble in denoiser.ensembles.items():
        where = f"denoiser.ensembles.{name}"
        if name == "paper":
            yield f"{where}: that name is kept for denoiser.spectra."
        if ensemble.realisations * ensemble.chunks < 2:
            yield f"{where} needs two or more realisations or chunks, to have a mean."
        if ensemble.chunks > 1 and (ensemble.pairs or ensemble.physics == "lightcone"):
            yield f"{where}.chunks must be 1 for lightcones, and wherever there are pairs."
        if ensemble.jobs > ensemble.simulations:
            yield f"{where}.jobs is more than its number of simulations."
    for use in {"train", "test"} - {each.use for each in denoiser.ensembles.values()}:
        if not denoiser.spectra:
            yield f"denoiser.ensembles has none with `use: {use}`."


def _inference_faults(run: Run) -> Iterator[str]:
    inference = run.inference
    model, design, mock = inference.model, inference.design, inference.mock
    words = {"data": ("hera_mock", "gpr"), "window": (None,), "denoiser": ("shipped", "trained")}
    for key, known in words.items():
        if (value := getattr(inference, key)) not in known and not Path(
            value
        ).expanduser().is_file():
            yield f"inference.{key}: {value!r} is not one of {known} or a file that exists."
    space = Space(inference.free, inference.fixed)
    for name, prior in zip(space.names, space.priors, strict=True):
        if name in ("log_f_star", "log_f_esc") and (prior.kind != "uniform" or prior.b > 0):
            yield f"inference.free.{name} needs a uniform prior that ends at 0 or below."
        if name in ("t_star", "e0_ev") and not prior.lowest > 0:
            yield f"inference.free.{name} must be positive throughout its prior."
    if not space.names or (inference.sampler.engine == "grid" and len(space.names) > 1):
        yield "inference.free needs a parameter, and only one for the sampler `grid`."
    if not any(plain(inference.likelihoods).values()):
        yield "inference.likelihoods are all switched off."
    if inference.data == "hera_mock" and set(mock.redshifts) - set(model.redshifts):
        yield "inference.mock.redshifts must all be among inference.model.redshifts."
    uses_history = inference.likelihoods.optical_depth or inference.likelihoods.dark_fraction
    if uses_history and (model.redshifts[0] > 5.9 or model.redshifts[-1] < 12):
        yield "inference.model.redshifts must span 5.9 to 12, for the optical depth and the dark fraction."
    if design.rounds[0] < len(space.names) + 4:
        yield f"inference.design.rounds must start with at least {len(space.names) + 4} simulations."
    if design.jobs > min(design.scatter, *design.rounds) or mock.jobs > mock.realisations:
        yield "inference.design.jobs or inference.mock.jobs is more than its simulations."


def _baseline_faults(run: Run) -> Iterator[str]:
    if run.cube.min_baseline and run.cube.max_baseline and run.cube.shortest >= run.cube.longest:
        yield "cube.min_baseline and cube.max_baseline must ascend."


def faults(run: Run) -> list[str]:
    """A sentence for each way in which the settings do not go together."""
    checks = [_inference_faults, _denoiser_faults, _baseline_faults, _own_data_faults]
    if run.simulated:
        checks += [_observation_faults, _box_faults, image_faults, _sky_faults, _file_faults]
    return [fault for check in checks for fault in check(run)]
