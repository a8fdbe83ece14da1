from _job import job
from _settings import settings

from dawnsift.core.seeds import stream
from dawnsift.formats.atomic import atomic
from dawnsift.formats.chains import read_fit
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.records import read_arrays
from dawnsift.formats.sdc3a import write_submission
from dawnsift.formats.spectrum_ecsv import write_spherical
from dawnsift.gpr.components import component_cubes
from dawnsift.gpr.export import challenge_power, write_components
from dawnsift.gpr.fit import load_model

model = load_model(job.params.components, settings.cube, job.input.cube, *job.input.decoder)
fitted, cube, rng = read_fit(job.input.fit), read_cube(job.input.cube), stream(job.params.seed)
with atomic(job.output[0]) as folder:
    spectrum = read_arrays(job.input.spectrum, "spectra")
    write_spherical(folder / "spectrum.ecsv", spectrum, job.params.redshift)
    write_components(folder, model, component_cubes(model, fitted, cube, rng))
    if settings.data.team:
        tables = challenge_power(model, fitted, cube, settings.spectrum, rng)
        write_submission(folder, settings.data.team, job.params.band_mhz, *tables)
