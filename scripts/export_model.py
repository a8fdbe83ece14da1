from _job import job, params
from _settings import settings

from dawnsift.core.seeds import stream
from dawnsift.formats.atomic import atomic
from dawnsift.formats.chains import read_fit
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.sdc3a import write_submission
from dawnsift.formats.spectrum_ecsv import write_spherical
from dawnsift.gpr.components import component_cubes
from dawnsift.gpr.export import challenge_power, write_components
from dawnsift.gpr.fit import load_model
from dawnsift.gpr.results import Assessment

model = load_model(params.components, settings.cube, job.input.cube, *job.input.decoder)
fitted, cube, rng = read_fit(job.input.fit), read_cube(job.input.cube), stream(params.seed)
with atomic(job.output[0]) as folder:
    spectrum = Assessment.read(job.input.spectrum)
    write_spherical(
        folder / "spectrum.ecsv", spectrum, params.redshift, settings.cosmology.universe.h
    )
    write_components(folder, model, component_cubes(model, fitted, cube, rng))
    if settings.data.team:
        tables = challenge_power(model, fitted, cube, settings.spectrum, rng)
        write_submission(folder, settings.data.team, params.band_mhz, *tables)
