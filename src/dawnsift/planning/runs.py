"""From a user's settings to the runs that they ask for: one for each band."""

from dataclasses import fields, replace

import numpy as np

from dawnsift.core.seeds import digest
from dawnsift.errors import InputError
from dawnsift.planning import checks
from dawnsift.planning.bands import of_each_band, with_inference_at
from dawnsift.planning.models import check_models, with_models
from dawnsift.planning.nights import find_nights
from dawnsift.planning.ranges import standard_baselines
from dawnsift.settings.plain import plain
from dawnsift.settings.spectra import STANDARD_K_EDGES
from dawnsift.settings.whole import Run, Settings
from dawnsift.telescope.layouts import LAYOUT_FILES, build_telescope


def _with_own_telescope(run: Run) -> Run:
    """A user's folder sets the stations' diameter, and any change to it reruns the simulation."""
    own = build_telescope(run.telescope)
    diameter_m = round(2 * float(np.hypot(*own.antennas.T).max()), 2)
    positions = own.site_ecef.tolist(), own.stations.tolist(), own.antennas.tolist()
    telescope = replace(run.telescope, antennas=len(own.antennas), station_diameter_m=diameter_m)
    return replace(run, telescope=telescope, telescope_digest=digest(*positions))


def _with_inference_on_the_lightcone(run: Run) -> Run:
    """Inference on a simulated run's own spectrum takes its parameters, physics and redshift."""
    inference = with_inference_at(run.redshift, run.inference)
    truth = {} if run.sky.signal else plain(run.lightcone.astrophysics)
    model, fixed = replace(inference.model, physics="gradient"), replace(inference.fixed, **truth)
    return replace(run, inference=replace(inference, model=model, fixed=fixed))


def _as_simulation(run: Run) -> Run:
    spectrum = replace(run.spectrum, k_edges_h_mpc=run.spectrum.k_edges_h_mpc or STANDARD_K_EDGES)
    run = with_models(replace(run, cube=standard_baselines(run.cube), spectrum=spectrum))
    if run.telescope.layout not in LAYOUT_FILES:
        run = _with_own_telescope(run)
    return _with_inference_on_the_lightcone(run) if run.inference.data == "gpr" else run


def checked_run(settings: Settings) -> Run:
    """Find the user's files, and check that the settings go together.

    This completes the settings of a simulation. Those of a user's data still need `of_each_band`,
    which opens the files.

    Raises
    ------
    InputError
        It names each setting that is at fault.
    """
    check_models(settings.gpr)
    settings = replace(settings, cosmology=settings.cosmology.filled())
    written = {each.name: getattr(settings, each.name) for each in fields(Settings)}
    run = Run(**written, nights=find_nights(settings.data))
    run = _as_simulation(run) if run.simulated else run
    if faults := checks.faults(run):
        raise InputError("\n".join(faults))
    return run


def plan_runs(settings: Settings) -> list[Run]:
    """The complete settings of each band. A simulation has one band."""
    return of_each_band(checked_run(settings))
