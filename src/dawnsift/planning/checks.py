"""Checks that need more than one setting. They run before any job."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from dawnsift.core import cosmology
from dawnsift.core.seeds import digest
from dawnsift.core.units import ARCSEC, LIGHT_SPEED, Settings
from dawnsift.denoise.models import NAMED_MODELS
from dawnsift.errors import InputError, suggestion
from dawnsift.gpr import specification
from dawnsift.gpr.kernels.signal import check_table
from dawnsift.inference.forward import Space
from dawnsift.ingest import BASELINES
from dawnsift.planning.data_settings import is_simulated, resolved, user_files
from dawnsift.planning.ranges import standard_ranges
from dawnsift.planning.schema import conform
from dawnsift.sky.own_signal import signal_faults
from dawnsift.sky.patch import inner_radius
from dawnsift.telescope.layouts import LAYOUT_FILES, build_telescope
from dawnsift.telescope.schedule import channels

SENSITIVITY_MHZ = (50, 350)  # what the table in `telescope.noise` covers


def _observation_faults(config: Settings) -> Iterator[str]:
    mhz, (low, high) = channels(config["band"]) / 1e6, SENSITIVITY_MHZ
    if (mhz[0] < low or mhz[-1] > high) and not config["telescope"]["sefd_jy"]:
        yield (
            f"band.start_mhz and band.channels give {mhz[0]:g} to {mhz[-1]:g} MHz, but the "
            f"sensitivity table covers {low} to {high} MHz."
        )
    site, dec = (
        build_telescope(config["telescope"]).latitude,
        np.radians(config["field"]["dec_deg"]),
    )
    hour_angle = np.pi * config["observation"]["track_hours"] / 24
    if np.sin(site) * np.sin(dec) + np.cos(site) * np.cos(dec) * np.cos(hour_angle) < 0.05:
        yield "field.dec_deg is at or below the horizon within observation.track_hours."
    if config["observation"]["condensed"] and config["engines"]["visibilities"] == "oskar":
        yield "observation.condensed needs engines.visibilities: embedded: OSKAR's times are evenly spaced."
    for name, count in {
        "snapshot.subbands": config["snapshot"]["subbands"],
        "subtraction.extended.subbands": config["subtraction"]["extended"]["subbands"],
    }.items():
        if count > len(mhz):
            yield f"{name} is more than band.channels."


def _box_faults(config: Settings) -> Iterator[str]:
    box, field = config["lightcone"], config["cube"]["field_deg"]
    if config["sky"]["signal"]:
        yield from signal_faults(config["sky"]["signal"], config)
        return
    far, near = cosmology.comoving_distance(cosmology.redshift(channels(config["band"])[[0, -1]]))
    if box["box_mpc"] < np.radians(field) * far:
        yield (
            f"lightcone.box_mpc is {box['box_mpc']:g}, but cube.field_deg = {field:g} spans "
            f"{np.radians(field) * far:.0f} Mpc. A smaller box would repeat within the field."
        )
    depth = box["box_mpc"] * (box["depth_cells"] or box["cells"]) / box["cells"]
    if depth < far - near:
        yield f"lightcone.depth_cells gives {depth:.0f} Mpc, but the band spans {far - near:.0f}."


def image_faults(config: Settings) -> Iterator[str]:
    cube, natural = config["cube"], config["imaging"]["natural"]
    if cube["max_baseline"] >= 0.5 / (natural["pixel_arcsec"] * ARCSEC):
        yield "imaging.natural.pixel_arcsec is too coarse for cube.max_baseline."
    if natural["size"] * natural["pixel_arcsec"] / 3600 < 1.9 * cube["field_deg"]:
        yield "imaging.natural.size must span twice cube.field_deg, which the noise model needs."
    for name in ("natural", "uniform"):
        if config["imaging"][name]["size"] * config["imaging"][name]["pixel_arcsec"] * ARCSEC > 1:
            yield f"imaging.{name}.size and pixel_arcsec span more than one radian."
    if config["subtraction"]["extended"]["terms"] > config["subtraction"]["extended"]["subbands"]:
        yield "subtraction.extended.terms is more than subtraction.extended.subbands."


def _sky_faults(config: Settings) -> Iterator[str]:
    cube = config["cube"]
    if cube["max_baseline"] >= 0.5 / (config["sky"]["pixel_arcsec"] * ARCSEC):
        yield "sky.pixel_arcsec is too coarse for cube.max_baseline."
    if inner_radius(config) > 0.5:
        yield "telescope.station_diameter_m is too small: the beam's null is beyond half a radian."
    longest = config["observation"]["max_baseline_m"] or np.inf
    if longest * channels(config["band"])[0] / LIGHT_SPEED < cube["max_baseline"]:
        yield "observation.max_baseline_m does not reach cube.max_baseline in every channel."


def _file_faults(config: Settings) -> Iterator[str]:
    for name, value, words in [
        ("sky.sources.catalogue", config["sky"]["sources"]["catalogue"], ("counts", "gleam")),
        ("sky.diffuse.map", config["sky"]["diffuse"]["map"], ("uniform", "gsm2016")),
    ]:
        if value not in words and not Path(value).expanduser().is_file():
            yield f"{name}: {value!r} is not {words[0]}, {words[1]} or a file that exists."


def _own_data_faults(config: Settings) -> Iterator[str]:
    if config["inference"]["data"] == "gpr" and len(config["data"]["bands_mhz"]) > 1:
        yield "inference.data: gpr fits one band's spectrum, but data.bands_mhz has several."
    results = Path("results", config["name"]).resolve()
    for path in user_files(config):
        if Path(path).resolve().is_relative_to(results):
            yield f"{path} is among the results of the run itself. Give the run another name."


def _denoiser_faults(config: Settings) -> Iterator[str]:
    denoiser = config["denoiser"]
    files = [
        (f"denoiser.{key}", denoiser[key]) for key in ("posterior", "spectra") if denoiser[key]
    ]
    files += [
        ("denoiser.compare", each) for each in denoiser["compare"] if each not in NAMED_MODELS
    ]
    for name, path in files:
        if path != "external" and not Path(path).expanduser().is_file():
            yield f"{name}: the file {path} does not exist."
    for name, (low, high) in denoiser["priors"].items():
        if low > high:
            yield f"denoiser.priors.{name} is empty: its bounds must ascend."
    for name, ensemble in denoiser["ensembles"].items():
        where = f"denoiser.ensembles.{name}"
        if name == "paper":
            yield f"{where}: that name is kept for denoiser.spectra."
        if ensemble["realisations"] * ensemble["chunks"] < 2:
            yield f"{where} needs two or more realisations or chunks, to have a mean."
        if ensemble["chunks"] > 1 and (ensemble["pairs"] or ensemble["physics"] == "lightcone"):
            yield f"{where}.chunks must be 1 for lightcones, and wherever there are pairs."
        if ensemble["jobs"] > ensemble["sets"] * (ensemble["realisations"] + 2 * ensemble["pairs"]):
            yield f"{where}.jobs is more than its number of simulations."
    for use in {"train", "test"} - {each["use"] for each in denoiser["ensembles"].values()}:
        if not denoiser["spectra"]:
            yield f"denoiser.ensembles has none with `use: {use}`."


def _follow_the_telescope(telescope: Settings) -> None:
    """A user's folder sets the stations' diameter, and any change to it reruns the simulation."""
    if telescope["layout"] not in LAYOUT_FILES:
        own = build_telescope(telescope)
        telescope["antennas"] = len(own.antennas)
        telescope["station_diameter_m"] = round(2 * float(np.hypot(*own.antennas.T).max()), 2)
        telescope["digest"] = digest(
            own.site_ecef.tolist(), own.stations.tolist(), own.antennas.tolist()
        )


def _follow_the_lightcone(config: Settings) -> None:
    """Inference on a simulated run's own spectrum takes its parameters, physics and redshift."""
    inference = config["inference"]
    inference["fixed"] |= {} if config["sky"]["signal"] else config["lightcone"]["astrophysics"]
    z = float(cosmology.redshift(channels(config["band"])[[0, -1]].mean()))
    redshifts = sorted({*inference["model"]["redshifts"], round(z, 2)})
    inference["model"] |= {"physics": "gradient", "redshifts": redshifts}


def _inference_faults(config: Settings) -> Iterator[str]:
    inference = config["inference"]
    model, design, mock = (inference[key] for key in ("model", "design", "mock"))
    words = {"data": ("hera_mock", "gpr"), "window": (None,), "denoiser": ("shipped", "trained")}
    for key, known in words.items():
        if inference[key] not in known and not Path(inference[key]).expanduser().is_file():
            yield f"inference.{key}: {inference[key]!r} is not one of {known} or a file that exists."
    space = Space(inference["free"], inference["fixed"])
    for name, prior in zip(space.names, space.priors, strict=True):
        if name in ("log_f_star", "log_f_esc") and (prior.kind != "uniform" or prior.b > 0):
            yield f"inference.free.{name} needs a uniform prior that ends at 0 or below."
        if name in ("t_star", "e0_ev") and not prior.lowest > 0:
            yield f"inference.free.{name} must be positive throughout its prior."
    if not space.names or (inference["sampler"]["engine"] == "grid" and len(space.names) > 1):
        yield "inference.free needs a parameter, and only one for the sampler `grid`."
    if not any(inference["likelihoods"].values()):
        yield "inference.likelihoods are all switched off."
    if model["redshifts"] != sorted(model["redshifts"]):
        yield "inference.model.redshifts must ascend."
    if inference["data"] == "hera_mock" and set(mock["redshifts"]) - set(model["redshifts"]):
        yield "inference.mock.redshifts must all be among inference.model.redshifts."
    uses_history = (
        inference["likelihoods"]["optical_depth"] or inference["likelihoods"]["dark_fraction"]
    )
    if uses_history and (model["redshifts"][0] > 5.9 or model["redshifts"][-1] < 12):
        yield "inference.model.redshifts must span 5.9 to 12, for the optical depth and the dark fraction."
    if design["rounds"][0] < len(space.names) + 4:
        yield f"inference.design.rounds must start with at least {len(space.names) + 4} simulations."
    if (
        design["jobs"] > min(design["scatter"], *design["rounds"])
        or mock["jobs"] > mock["realisations"]
    ):
        yield "inference.design.jobs or inference.mock.jobs is more than its simulations."


def _order_faults(config: Settings) -> Iterator[str]:
    for name, values in {
        "cube.min_baseline and cube.max_baseline": [
            config["cube"]["min_baseline"],
            config["cube"]["max_baseline"],
        ],
        "spectrum.k_edges_h_mpc": config["spectrum"]["k_edges_h_mpc"],
        "validation.k_h_mpc": config["validation"]["k_h_mpc"],
        "subtraction.points.index_range": config["subtraction"]["points"]["index_range"],
    }.items():
        if values and None not in values and any(low >= high for low, high in pairwise(values)):
            yield f"{name} must ascend."


def with_models(config: Settings) -> Settings:
    """The settings with any default of `gpr.fit` chosen, and the validation of those models.

    A user's data need their `transform` first. Single baselines keep the reflections that imaging
    would average down, so they get no model that lacks one.
    """
    data, fit = (
        config["data"],
        ["wedge", "alpha_noise", "alpha_varl", "analytic", "unibaseline", "layered"],
    )
    if not is_simulated(config):
        name = "multi_night" if len(data["nights"]) > 1 else "single_night"
        fit = [name] * (data["transform"] != BASELINES) + [f"{name}_reflection"]
    gpr = config["gpr"] | {"fit": config["gpr"]["fit"] or fit}
    return config | {"gpr": gpr, "validation": _checked_validation(config["validation"], gpr)}


def _checked_models(gpr: Settings) -> Settings:
    models = {name: specification.without_nulls(model) for name, model in gpr["models"].items()}
    for name in gpr["fit"] or []:
        if name not in models:
            hint = suggestion(name, list(models))
            raise InputError(f"gpr.fit: there is no model {name} in gpr.models. {hint}")
    for name, model in models.items():
        specification.check_model(model, f"gpr.models.{name}")
    return models


def _checked_validation(settings: Settings, gpr: Settings) -> Settings:
    """Less the shapes that are null, and the models that are not fitted."""
    shapes = {name: shape for name, shape in settings["shapes"].items() if shape}
    for name, shape in shapes.items():
        check_table(shape, f"validation.shapes.{name}")
    for name in set(settings["models"]) - {"recommended", *gpr["models"]}:
        hint = suggestion(name, ["recommended", *gpr["models"]])
        raise InputError(f"validation.models: there is no model {name}. {hint}")
    models = [name for name in settings["models"] if name in ("recommended", *gpr["fit"])]
    if not (models and shapes):
        raise InputError("validation needs a shape, and among its models one of gpr.fit.")
    return settings | {"models": models, "shapes": shapes}


def fit_settings(config: Settings) -> Settings:
    """The settings, checked as far as a fit needs."""
    config = conform(config)
    config["gpr"]["models"] = _checked_models(config["gpr"])
    return config


def validate(config: Settings) -> Settings:
    """The settings, or an `InputError` that names each one at fault. `bands.of` opens the data."""
    config = fit_settings(config)
    config["data"] = resolved(config["data"])
    ensembles = config["denoiser"]["ensembles"]
    config["denoiser"]["ensembles"] = {name: each for name, each in ensembles.items() if each}
    checks = [_inference_faults, _denoiser_faults, _order_faults, _own_data_faults]
    if is_simulated(config):
        config = with_models(config | standard_ranges(config))
        _follow_the_telescope(config["telescope"])
        if config["inference"]["data"] == "gpr":
            _follow_the_lightcone(config)
        checks += [_observation_faults, _box_faults, image_faults, _sky_faults, _file_faults]
    if faults := [fault for check in checks for fault in check(config)]:
        raise InputError("\n".join(faults))
    return config
