from _job import job, params
from _settings import settings

from dawnsift.formats.spectrum_ecsv import write_cylindrical, write_spherical
from dawnsift.spectra.power import CubeSpectra

h = settings.cosmology.universe.h
spectra = CubeSpectra.read(job.input.spectra)
write_spherical(job.output.spherical, spectra, params.redshift, h)
write_cylindrical(job.output.cylindrical, spectra, params.redshift, h)
