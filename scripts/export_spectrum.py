from _job import job

from dawnsift.formats.records import read_arrays
from dawnsift.formats.spectrum_ecsv import write_cylindrical, write_spherical

spectra = read_arrays(job.input[0], "spectra")
write_spherical(job.output.spherical, spectra, job.params.redshift)
write_cylindrical(job.output.cylindrical, spectra, job.params.redshift)
