from _job import inputs, job
from _settings import settings

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.spectra.power import cube_spectra

edges = settings.cube.baseline_edges, settings.spectrum.k_edges
spectra = cube_spectra(read_cube(inputs[0]), *edges, settings.spectrum.taper)
spectra.write(job.output[0])
