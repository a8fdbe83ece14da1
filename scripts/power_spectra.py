import numpy as np

from _job import job

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.records import write_arrays
from dawnsift.spectra.power import baseline_edges, cube_spectra

settings = job.params.spectrum
edges, k_edges = baseline_edges(job.params.cube), np.array(settings["k_edges_h_mpc"])
spectra = cube_spectra(read_cube(job.input[0]), edges, k_edges, settings["taper"])
write_arrays(job.output[0], "spectra", spectra)
