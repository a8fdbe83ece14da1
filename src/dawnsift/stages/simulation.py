"""The stages that simulate a sky, observe it, subtract its sources, and grid what is left."""

import os
from collections.abc import Collection, Iterable
from typing import NamedTuple

from dawnsift.settings.imaging import CleanRecipe
from dawnsift.settings.whole import Run
from dawnsift.stages.common import CELLS, TRACK, cached, seed
from dawnsift.stages.declare import Job, stage

INNER_SKY = "telescope.station_diameter_m", "field", "band", "sky.pixel_arcsec"
SIMULATOR = "engines.visibilities", *TRACK
SNAPSHOT = "snapshot"  # the part of the observation that is no block of the track
DOWNLOADS = {
    "gleam": "downloads/gleam.catalogue.fits",
    "gsm2016": "downloads/gsm2016_components.h5",
}
SKY_FILES = {
    "sources": "sources.catalogue.fits",
    "diffuse": "diffuse.fits",
    "signal": "signal.fits",
}
# Visibilities are linear in the sky, so each component is simulated once, and data sets are sums.
DATASETS = {
    "data": ["sources", "diffuse", "signal", "noise"],
    "null": ["sources", "diffuse", "null_noise"],
}


class Sum(NamedTuple):
    """The components of the visibilities that are imaged together."""

    added: list[str]
    subtracted: list[str]

    def files(self, run: Run, parts: Collection[str]) -> dict[str, list[str]]:
        """Their Measurement Sets in these parts, which `_engines.dataset` puts together again."""
        return {
            sign: [
                f"{run.folder}/visibilities/{name}/{part}.ms" for name in names for part in parts
            ]
            for sign, names in self._asdict().items()
        }


def _before_clean(dataset: str) -> Sum:
    """What CLEAN is given. An injection is too faint to change which sources are found."""
    if dataset in DATASETS:
        return Sum(DATASETS[dataset], [f"{dataset}_points"])
    return Sum([*DATASETS["data"], dataset.replace("injected", "injection")], ["data_points"])


def _imaged(name: str) -> Sum:
    """What a named image is of. A data set is imaged after its subtraction."""
    if name in DATASETS or name.startswith("injected_"):
        added, subtracted = _before_clean(name)
        return Sum(added, [*subtracted, f"{name}_extended"])
    if name == "psf":
        return Sum(["noise"], [])  # any component has the same baselines
    return Sum(DATASETS["data"] if name == "observed" else [name], [])


def blocks(run: Run) -> dict[str, tuple[int, int]]:
    """The blocks of channels that the track is split into: each one's name, start and stop."""
    size, count = run.jobs.channels, run.band.channels
    ranges = [(start, min(start + size, count)) for start in range(0, count, size)]
    return {f"{start:04d}-{stop:04d}": (start, stop) for start, stop in ranges}


def extended_model(run: Run) -> str:
    """The name of the CLEAN model's file. WSClean's is a source list, and radler's is an image."""
    return "extended.catalogue.fits" if run.engines.imaging == "wsclean" else "extended.fits"


def _sky_file(run: Run, setting: str | None, made_up: Iterable[str] = ()) -> dict[str, str]:
    """The download or the user's file that a setting names. A sky that is `made_up` has none."""
    if setting is None or setting in made_up:
        return {}
    download = DOWNLOADS.get(setting)
    return {"file": cached(run, download) if download else os.path.expanduser(setting)}


def _observing(run: Run, part: str, inputs: dict[str, str], **params: object) -> Job:
    """A job that simulates the snapshot, or one block of the track."""
    if part == SNAPSHOT:
        return Job(inputs, params | {"channels": None}, ["snapshot"])
    return Job(inputs, params | {"channels": blocks(run)[part]})


@stage()
def download_gleam(run: Run) -> Job:
    """Fetch the GLEAM catalogue into the cache."""
    return Job()


@stage()
def download_gsm(run: Run) -> Job:
    """Fetch GSM2016 into the cache."""
    return Job()


@stage(*INNER_SKY, "cosmology", "lightcone")
def lightcone(run: Run) -> Job:
    """Make the 21-cm signal, with 21cmFAST or from the user's cube."""
    own = {"file": os.path.expanduser(run.sky.signal)} if run.sky.signal else {}
    return Job(own, {"seed": seed(run, "lightcone")})


@stage(*TRACK, "sky.sources")
def point_sources(run: Run) -> Job:
    """Draw or read the point sources."""
    return Job(
        _sky_file(run, run.sky.sources.catalogue, ["counts"]), {"seed": seed(run, "sources")}
    )


@stage(*INNER_SKY)
def diffuse_sky(run: Run) -> Job:
    """Make the Galaxy's emission."""
    return Job(_sky_file(run, run.sky.diffuse.map, ["uniform"]), {"seed": seed(run, "diffuse")})


@stage(*SIMULATOR)
def observe(run: Run, component: str, part: str) -> Job:
    """Simulate the visibilities of one component of the sky."""
    sky = f"{run.folder}/sky/{SKY_FILES.get(component, f'{component}.fits')}"
    return _observing(run, part, {"sky": sky}, beam=True, terms=None)


@stage(*SIMULATOR)
def thermal_noise(run: Run, component: str, part: str) -> Job:
    """Draw the noise of the data, or that of the null data."""
    return _observing(run, part, {}, seed=seed(run, component, part == SNAPSHOT))


@stage("engines.imaging", "imaging.uniform")
def image_snapshot(run: Run, dataset: str) -> Job:
    """Image and deconvolve the snapshot, before anything is subtracted."""
    params = {"uniform": True, "clean": run.snapshot_clean, "channels": None}
    return Job(Sum(DATASETS[dataset], []).files(run, [SNAPSHOT]), params)


@stage(*SIMULATOR, "subtraction.points")
def find_sources(run: Run, dataset: str) -> Job:
    """Find the compact sources in that image."""
    return _observing(run, SNAPSHOT, {"image": f"{run.folder}/subtraction/{dataset}/uniform.fits"})


@stage(*SIMULATOR)
def predict_points(run: Run, dataset: str, block: str) -> Job:
    """Simulate the visibilities of the sources that were found."""
    sky = f"{run.folder}/subtraction/{dataset}/points.catalogue.fits"
    return _observing(run, block, {"sky": sky}, beam=True, terms=None)


@stage("engines.imaging", "imaging.natural")
def clean_extended(run: Run, dataset: str) -> Job:
    """CLEAN what those sources leave."""
    params = {"uniform": False, "clean": run.extended_clean, "channels": None}
    return Job(_before_clean(dataset).files(run, blocks(run)), params)


@stage(*SIMULATOR)
def predict_extended(run: Run, dataset: str, block: str) -> Job:
    """Simulate the visibilities of the CLEAN model. Its flux is apparent, so the beam is off."""
    sky = f"{run.folder}/subtraction/{dataset}/{extended_model(run)}"
    return _observing(run, block, {"sky": sky}, beam=False, terms=run.subtraction.extended.terms)


@stage("engines.imaging", "imaging.natural")
def image(run: Run, cube: str, block: str) -> Job:
    """Image each channel of one block."""
    return Job(_imaged(cube).files(run, [block]))


@stage("engines.imaging", "imaging.natural")
def deconvolve(run: Run, component: str) -> Job:
    """Deconvolve the first channel of one component, for the figures."""
    clean = CleanRecipe(run.imaging.clean, subbands=1, multiscale=True)
    first = list(blocks(run))[:1]
    return Job(
        _imaged(component).files(run, first), {"uniform": False, "clean": clean, "channels": 1}
    )


@stage(*SIMULATOR, "imaging.natural", "cube.field_deg")
def primary_beam(run: Run) -> Job:
    """Average the beam over the track."""
    return Job()


@stage(*TRACK, "imaging.natural", "cosmology", *CELLS)
def cube(run: Run, cube: str) -> Job:
    """Transform dirty images to visibilities in kelvin on the uv grid."""
    dirty, psf = (
        [f"{run.folder}/images/{name}/{block}.fits" for block in blocks(run)]
        for name in (cube, "psf")
    )
    return Job({"dirty": dirty, "psf": psf, "beam": f"{run.folder}/images/beam.fits"})
