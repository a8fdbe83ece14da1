"""The stages that take a user's own observation to the cube that is fitted."""

from dawnsift.ingest.visibility_files import numbers_in_band
from dawnsift.planning import bands
from dawnsift.planning.nights import night_files, side_files
from dawnsift.settings.data import Night
from dawnsift.settings.plain import excerpt
from dawnsift.settings.whole import Run
from dawnsift.stages.common import CELLS, cube_file, seed
from dawnsift.stages.declare import Job, stage

EVERY_READER = "noise", "band_mhz", "flagged_mhz"  # what all the jobs that read a night need of it
JOINING = (
    *("name", "part", "cube", "images", "psf", "visibilities", "treat_as_dirty", "beam"),
    *("transform", "flag_outliers", "noise_error"),
)


def _nights(run: Run) -> dict[str, Night]:
    """Each night, by the folder of its own files within the run's. A single night needs no folder."""
    several = len(run.nights) > 1
    return {f"nights/{n}/" if several else "": night for n, night in enumerate(run.nights, 1)}


def _copies(run: Run, night: str, name: str) -> list[str]:
    """The working copies of one night's visibilities. `name` says what they hold."""
    numbers = numbers_in_band(_nights(run)[night])
    return [f"{run.folder}/{night}visibilities/{name}/{number}.h5" for number in numbers]


def _prepared(run: Run, night: str) -> list[str]:
    """What earlier jobs make of one night's visibilities: see `ingest.reading.fitted_cube`."""
    if not _nights(run)[night].visibilities:
        return []
    if bands.is_imaged(run):
        return [f"{run.folder}/{night}gridded/data.h5"]
    return _copies(run, night, "observed")


@stage()
def copy_stokes(run: Run, night: str, number: str) -> Job:
    """Copy the Stokes I of one of the user's files, in this band."""
    own = _nights(run)[night]
    reading = excerpt(own, "column", "field", "pol_convention", *EVERY_READER)
    params = {"night": reading, "reach_m": bands.copied_reach_m(run)}
    return Job({"file": own.visibilities[int(number)]}, params)


@stage("imaging.uniform", "imaging.clean", "snapshot.subbands", "subtraction.points")
def own_sources(run: Run, night: str) -> Job:
    """Find the compact sources in one night."""
    return Job({"copies": _copies(run, night, "observed")}, {"name": _nights(run)[night].name})


@stage()
def subtract_sources(run: Run, night: str, number: str) -> Job:
    """Subtract those sources from one working copy."""
    inputs = {
        "stokes": f"{run.folder}/{night}visibilities/observed/{number}.h5",
        "catalogue": f"{run.folder}/{night}subtraction/data/points.catalogue.fits",
    }
    return Job(inputs, {"reach_m": bands.reach_m(run, run.imaging.natural)})


@stage()
def inject(run: Run, night: str, kind: str, n: str, number: str) -> Job:
    """Observe an injected sky with the baselines of one working copy."""
    own = _nights(run)[night]
    inputs: dict[str, str | list[str]] = {
        "stokes": f"{run.folder}/{night}visibilities/data/{number}.h5",
        "sky": f"{run.folder}/sky/injection_{n}.fits",
        "side": side_files(own),
    }
    return Job(inputs, {"night": excerpt(own, "beam")})


@stage("imaging.natural", "imaging.clean", "subtraction.extended")
def own_clean(run: Run, night: str, dataset: str) -> Job:
    """CLEAN what the sources leave."""
    return Job({"copies": _copies(run, night, dataset)}, {"name": _nights(run)[night].name})


@stage(*CELLS, "imaging.natural", "subtraction.extended.terms")
def grid_own(run: Run, night: str, cube: str) -> Job:
    """Image one night's working copies, less any CLEAN model, and transform the images."""
    own, subtracted = _nights(run)[night], run.data.subtract and not cube.startswith("injection")
    inputs = {
        "copies": _copies(run, night, cube if run.data.subtract else "observed"),
        "model": [f"{run.folder}/{night}subtraction/{cube}/extended.fits"] if subtracted else [],
        "side": side_files(own),
    }
    return Job(inputs, {"night": excerpt(own, "name", "beam", *EVERY_READER)})


@stage(*CELLS, "cosmology")
def own_cube(run: Run) -> Job:
    """Join the nights into the cube that is fitted."""
    prepared = [_prepared(run, night) for night in _nights(run)]
    read = (side_files(each) if each.visibilities else night_files(each) for each in run.nights)
    inputs = {
        "prepared": [path for paths in prepared for path in paths],
        "files": [path for paths in read for path in paths],
    }
    nights = [excerpt(each, *JOINING, *EVERY_READER) for each in run.nights]
    return Job(inputs, {"nights": nights, "prepared": prepared, "seed": seed(run, "filling")})


@stage()
def own_injected_cube(run: Run, cube: str) -> Job:
    """Join the nights of an injection, as those of the data were joined."""
    nights = [f"{run.folder}/{night}gridded/{cube}.h5" for night in _nights(run)]
    names = [each.name for each in run.nights]
    return Job({"data": cube_file(run, "data"), "nights": nights}, {"names": names})
