from _job import job
from _settings import settings

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.records import write_arrays
from dawnsift.spectra.power import cube_spectra

edges = settings.cube.baseline_edges, settings.spectrum.k_edges
spectra = cube_spectra(read_cube(job.input[0]), *edges, settings.spectrum.taper)
write_arrays(job.output[0], "spectra", spectra)
